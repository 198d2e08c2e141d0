// A private copy of a folder, which can be put back to the original's state cheaply.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "model/text.hpp"
#include "sys/fd.hpp"

namespace assay {

inline constexpr std::uint64_t largest_view = 8 * gibibyte;
inline constexpr std::uint64_t most_view_files = 200'000;

// The copy has the original's whole path below `root`. Beside it and beside each folder above it
// are links to what lies there, so that `../x` leads where it did.
class FolderView {
 public:
  struct Source {
    std::string folder;                 // with links resolved
    std::string hidden_prefix;          // files at its top that start with this are left out
    std::vector<std::string> left_out;  // paths; `.git` is left out too
  };

  FolderView(Source source, std::string root);
  FolderView(const FolderView&) = delete;
  FolderView& operator=(const FolderView&) = delete;
  ~FolderView();

  std::string path() const { return root_ + source_.folder; }

  // Undoes every change to the copy, and takes over those to the original. False if it cannot tell
  // what changed, or cannot do so.
  bool restore();

 private:
  void place(const std::string& original);
  void place_folder(const std::string& original);
  void place_link(const std::string& original, const std::string& target) const;
  void count(std::uint64_t bytes);
  void watch(const std::string& path, const std::string& original, std::uint32_t events);
  bool take_changes(bool in_copy);

  struct Watched {
    std::string original;
    bool is_copy = false;
    auto operator<=>(const Watched&) const = default;
  };

  Source source_;
  std::string root_;
  Fd events_;                                 // closed if some folder could not be watched
  std::map<int, std::set<Watched>> watched_;  // several links may lead to one file
  std::set<std::string> stale_;               // originals
  std::uint64_t bytes_ = 0;
  std::uint64_t files_ = 0;
};

}  // namespace assay
