// Sums up what is at a path, so that a change shows: by content, and not by time.
#pragma once

#include <sys/types.h>

#include <map>
#include <mutex>
#include <unordered_map>

#include "trace/footprint.hpp"
#include "trace/program_head.hpp"

namespace assay {

// A larger file counts as changed whenever its times or its inode do.
inline constexpr std::uint64_t largest_hashed_file = 4 * gibibyte;

// What lstat() gave.
struct FileStatus {
  int error = 0;
  mode_t mode = 0;
  uid_t owner = 0;
  dev_t device = 0;  // that holds it; for a device, its own number
  ino_t inode = 0;
  std::uint64_t size = 0;
  std::int64_t modified = 0;  // in nanoseconds
  std::int64_t changed = 0;
  bool is_fresh = false;  // it changed so lately that another change could leave all this as it is

  FileKind kind() const;
  // But for the time of the last change, which a new name for it alters too. A folder stays the
  // same while its entries come and go.
  bool is_same_as(const FileStatus& other) const;
};

FileStatus status_at(const std::string& path);

// The clock that the times of files come from.
std::int64_t file_clock_now();

// Zero if the status is fresh, or proves nothing.
Digest stamp_for(Aspect aspect, const std::string& path, const FileStatus& status);

// Empty if it is no link.
std::string link_target(const std::string& path);

// Its content is made up when it is read.
bool is_kernel_file(std::string_view path);

// The text as it would be wherever the project lay.
std::string without_root(std::string_view text, std::string_view root);

// It reads each file once for as long as that keeps its stamp. Many threads may use it.
class FileStates {
 public:
  explicit FileStates(std::string root) : root_(std::move(root)) {}

  const std::string& root() const { return root_; }

  // From an earlier run.
  void remember(const TracedInput& input);

  // `status` is the path's, of just now.
  FileState of(Aspect aspect, const std::string& path, const FileStatus& status);
  TracedInput input(Aspect aspect, const std::string& path);
  // That of an entry, if an earlier status and a link's earlier target tell it.
  std::optional<FileState> without_reading(const std::string& path, const FileStatus& status,
                                           std::string_view link);

  ProgramHead head_of(const std::string& path, const FileStatus& status);

  // That of a folder, had these names the kinds given.
  static FileState listing_with(const std::string& folder,
                                const std::map<std::string, FileKind>& kinds);

 private:
  struct Low {
    std::size_t operator()(const Digest& digest) const noexcept { return digest.low; }
  };

  FileState of_entry(const std::string& path, const FileStatus& status,
                     std::string_view link) const;
  std::optional<FileState> known_by(const Digest& stamp);

  std::string root_;
  std::mutex mutex_;
  std::unordered_map<Digest, FileState, Low> known_;  // by stamp
  std::unordered_map<Digest, ProgramHead, Low> heads_;
};

}  // namespace assay
