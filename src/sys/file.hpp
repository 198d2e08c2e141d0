// Files and folders. A failure throws, with the path and the reason.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/text.hpp"
#include "sys/fd.hpp"

namespace assay {

bool exists(const std::string& path);  // also true for a link that leads nowhere
bool is_link(const std::string& path);
bool is_folder(const std::string& path);
bool is_file(const std::string& path);
bool is_executable(const std::string& path);

Fd open_to_read(const std::string& path);

// Closed if there is no such name. A link that leads nowhere is an error, not an absent file.
Fd open_if_present(const std::string& path);

// An empty file, opened to append, in folders that are made as needed.
Fd create_file(const std::string& path, bool readable = false);

void append_to_file(const std::string& path, std::string_view bytes);

std::uint64_t size_of(const Fd& file);

inline constexpr std::uint64_t largest_read_file = 64 * mebibyte;
// For the small files that assay parses. Refuses one of more than 64 MiB.
std::string read_file(const std::string& path);
std::string read_all(int fd, std::string_view name);
// Empty if there is no such file.
std::string text_or_nothing(const std::string& path);
// Empty if it cannot be read.
std::string text_if_readable(const std::string& path);

void make_folders(const std::string& path);
// The same for a folder that is to ignore itself in git.
void make_untracked_folder(const std::string& path);

// A new one, under $TMPDIR.
std::string make_temporary_folder(std::string_view name_start = "assay-");

// A file under $TMPDIR that has no name, so that nothing is left of it however assay ends.
class NamelessFile {
 public:
  NamelessFile();

  const Fd& fd() const { return file_; }
  // By this, assay and its children can open it.
  const std::string& path() const { return path_; }

 private:
  Fd file_;
  std::string path_;
};

class TemporaryFolder {
 public:
  TemporaryFolder() = default;
  explicit TemporaryFolder(std::string_view name_start)
      : path_(make_temporary_folder(name_start)) {}
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_ = make_temporary_folder();
};

// Nothing if it is no folder, or cannot be read.
std::optional<bool> is_empty_folder(const std::string& path);
void remove_if_empty(const std::string& folder);

// Best effort: what cannot be removed stays.
void remove_tree(const std::string& path);

// Changes when the file is written or replaced, at most once in 10 ms. Empty if there is none.
std::string stamp_of(const std::string& path);
// A program can set a stamp back, but not the time of the last change of any kind.
struct SealedStamp {
  std::string stamp;
  std::int64_t changed = 0;  // 0 if another change could leave it as it is
};
SealedStamp sealed_stamp_of(const std::string& path);
// It was written so lately that another write could leave its stamp as it is.
bool is_fresh(const std::string& path);

struct FolderEntry {
  std::string name;
  bool folder = false;  // or a link to one
  bool link = false;
};
// Sorted by name, byte for byte.
std::vector<FolderEntry> list_folder(const std::string& path);

// The names in a folder that are numbers, highest first. The folder need not exist.
std::vector<std::uint64_t> numbered_entries(const std::string& folder);

// Makes a new folder in this one, with a number above `least` and above all others, and returns
// its number and its path.
std::pair<std::uint64_t, std::string> make_numbered_folder(const std::string& parent,
                                                           std::uint64_t least);

// The bytes that this user can still write to the disk that holds the file; the most there are, if
// that is unknown.
std::uint64_t free_room(const Fd& file);

}  // namespace assay
