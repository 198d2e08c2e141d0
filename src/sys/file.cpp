#include "sys/file.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>

#include "model/diagnostic.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

mode_t mode_of(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? status.st_mode : 0;
}

// Nothing can be removed from a folder that is read-only.
void open_up_folders(const std::string& path) try {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) return;
  chmod(path.c_str(), status.st_mode | S_IRWXU);
  for (const FolderEntry& entry : list_folder(path)) {
    if (entry.folder) open_up_folders(join(path, entry.name));
  }
} catch (const Error&) {
  // It is another user's.
}

}  // namespace

bool is_link(const std::string& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 && S_ISLNK(status.st_mode);
}

bool exists(const std::string& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0;
}

bool is_folder(const std::string& path) { return S_ISDIR(mode_of(path)); }
bool is_file(const std::string& path) { return S_ISREG(mode_of(path)); }
bool is_executable(const std::string& path) {
  return access(path.c_str(), X_OK) == 0 && is_file(path);
}

Fd open_to_read(const std::string& path) {
  Fd file = open_if_present(path);
  if (!file) throw_errno("read", shown_path(path), ENOENT);
  return file;
}

Fd open_if_present(const std::string& path) {
  // O_NONBLOCK: opening a named pipe must not hang the run.
  Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  if (file) return file;
  const int error = errno;
  // Anything but a link that is there by now has only just been made.
  if ((error != ENOENT && error != ENOTDIR && error != ENAMETOOLONG) || is_link(path)) {
    throw_errno("read", shown_path(path), error);
  }
  return {};
}

Fd create_file(const std::string& path, bool readable) {
  const auto create = [&] {
    return open(path.c_str(),
                (readable ? O_RDWR : O_WRONLY) | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
  };
  int fd = create();
  if (fd < 0 && errno == ENOENT) {
    make_folders(std::string(folder_of(path)));
    fd = create();
  }
  if (fd < 0) throw_errno("write", shown_path(path));
  return Fd(fd);
}

void append_to_file(const std::string& path, std::string_view bytes) {
  const Fd file(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!file || !write_all(file.get(), bytes)) throw_errno("write", shown_path(path));
}

std::uint64_t size_of(const Fd& file) {
  struct stat status{};
  if (fstat(file.get(), &status) != 0) throw_errno("measure", "a file");
  return status.st_size;
}

std::string read_file(const std::string& path) {
  const Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw_errno("read", shown_path(path));
  return read_all(file.get(), path);
}

std::string read_all(int fd, std::string_view name) {
  std::string text;
  std::array<char, 16 * kibibyte> block;
  while (text.size() <= largest_read_file) {
    const ssize_t got = read(fd, block.data(), block.size());
    if (got < 0) throw_errno("read", shown_path(name));
    if (got == 0) return text;
    text.append(block.data(), got);
  }
  throw Error(fmt::format("cannot read {}: it is over the limit of {}", shown_path(name),
                          size_text(largest_read_file)));
}

std::string text_or_nothing(const std::string& path) {
  return is_file(path) ? read_file(path) : "";
}

std::string text_if_readable(const std::string& path) try {
  return text_or_nothing(path);
} catch (const Error&) {
  return {};
}

void make_folders(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw_errno("make the folder", shown_path(path), error.value());
}

void make_untracked_folder(const std::string& path) {
  make_folders(path);
  // In a folder that holds other things, this file would hide those from git too.
  if (list_folder(path).empty()) write_all(create_file(join(path, ".gitignore")).get(), "*\n");
}

std::string make_temporary_folder(std::string_view name_start) {
  std::error_code error;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(error);
  if (error) throw_errno("use", "the folder that TMPDIR names", error.value());
  std::string path = absolute_path((parent / name_start).string() + "XXXXXX");
  if (mkdtemp(path.data()) == nullptr) throw_errno("make the folder", path);
  return real_path(path);
}

TemporaryFolder::~TemporaryFolder() { remove_tree(path_); }

std::optional<bool> is_empty_folder(const std::string& path) {
  std::error_code error;
  const std::filesystem::directory_iterator first(path, error);
  return error ? std::nullopt : std::optional(first == end(first));
}

void remove_if_empty(const std::string& folder) { rmdir(folder.c_str()); }

void remove_tree(const std::string& path) {
  if (unlink(path.c_str()) == 0 || errno == ENOENT) return;
  std::error_code error;
  std::filesystem::remove_all(path, error);
  if (!error) return;
  open_up_folders(path);
  std::filesystem::remove_all(path, error);
}

std::string stamp_of(const std::string& path) { return sealed_stamp_of(path).stamp; }

SealedStamp sealed_stamp_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) +
                       std::chrono::nanoseconds(status.st_ctim.tv_nsec);
  // Some file systems count in whole seconds, or in two.
  const std::chrono::milliseconds tick(status.st_ctim.tv_nsec == 0 ? 2000 : 20);
  const bool is_settled = std::chrono::system_clock::now().time_since_epoch() - changed > tick;
  return {fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                      status.st_mtim.tv_nsec),
          is_settled ? changed.count() : 0};
}

bool is_fresh(const std::string& path) {
  std::error_code error;
  const auto written = std::filesystem::last_write_time(path, error);
  return !error &&
         std::chrono::abs(std::chrono::file_clock::now() - written) < std::chrono::milliseconds(20);
}

std::vector<FolderEntry> list_folder(const std::string& path) {
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
  if (!folder) throw_errno("read the folder", shown_path(path));
  std::vector<FolderEntry> entries;
  while (const dirent* found = readdir(folder.get())) {
    const std::string_view name = found->d_name;
    if (name == "." || name == "..") continue;
    FolderEntry entry{std::string(name), found->d_type == DT_DIR, found->d_type == DT_LNK};
    if (entry.link || found->d_type == DT_UNKNOWN) entry.folder = is_folder(join(path, name));
    entries.push_back(std::move(entry));
  }
  std::ranges::sort(entries, {}, &FolderEntry::name);
  return entries;
}

std::vector<std::uint64_t> numbered_entries(const std::string& folder) {
  std::vector<std::uint64_t> numbers;
  if (!is_folder(folder)) return numbers;
  for (const FolderEntry& entry : list_folder(folder)) {
    std::string_view name = entry.name;
    const auto number = consume_number(name);
    if (number && name.empty()) numbers.push_back(*number);
  }
  std::ranges::sort(numbers, std::greater{});
  return numbers;
}

std::pair<std::uint64_t, std::string> make_numbered_folder(const std::string& parent,
                                                           std::uint64_t least) {
  make_folders(parent);
  const std::vector<std::uint64_t> taken = numbered_entries(parent);
  for (std::uint64_t number = std::max(least, taken.empty() ? 0 : taken.front()) + 1;; ++number) {
    std::string path = join(parent, std::to_string(number));
    if (mkdir(path.c_str(), 0777) == 0) return {number, std::move(path)};
    if (errno != EEXIST) throw_errno("make the folder", shown_path(path));
  }
}

std::uint64_t free_room(const Fd& file) {
  static const bool root = geteuid() == 0;
  struct statfs disk{};
  if (fstatfs(file.get(), &disk) != 0 || disk.f_blocks == 0) return UINT64_MAX;
  return (root ? disk.f_bfree : disk.f_bavail) * static_cast<std::uint64_t>(disk.f_bsize);
}

NamelessFile::NamelessFile() {
  const TemporaryFolder folder;
  file_ = create_file(join(folder.path(), "file"));
  path_ = fmt::format("/proc/{}/fd/{}", getpid(), file_.get());
}

}  // namespace assay
