#include "trace/file_states.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <ctime>

#include "model/diagnostic.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::int64_t one_second = 1'000'000'000;

std::int64_t nanoseconds_of(const timespec& time) {
  return (time.tv_sec * one_second) + time.tv_nsec;
}

template <typename... Numbers>
Digest digest_of_numbers(Numbers... numbers) {
  const std::array all{static_cast<std::uint64_t>(numbers)...};
  return digest_of({reinterpret_cast<const char*>(all.data()), sizeof all});
}

// A test may be about the times of access.
Digest content_digest(const std::string& path) {
  constexpr int flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY;
  Fd file(open(path.c_str(), flags | O_NOATIME));
  if (!file) file = open_to_read(path);
  return digest_of(Content(std::move(file), path));
}

}  // namespace

FileKind FileStatus::kind() const {
  if (error != 0) return FileKind::absent;
  if (S_ISREG(mode)) return FileKind::file;
  if (S_ISDIR(mode)) return FileKind::folder;
  return S_ISLNK(mode) ? FileKind::link : FileKind::other;
}

bool FileStatus::is_same_as(const FileStatus& other) const {
  const bool has_content = kind() == FileKind::file || kind() == FileKind::link;
  return mode == other.mode && owner == other.owner && device == other.device &&
         inode == other.inode &&
         (!has_content || (size == other.size && modified == other.modified));
}

std::int64_t file_clock_now() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return nanoseconds_of(now);
}

FileStatus status_at(const std::string& path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) return {.error = errno};
  const std::int64_t changed = nanoseconds_of(status.st_ctim);
  // Some file systems count in whole seconds, or in two.
  const std::int64_t tick = status.st_ctim.tv_nsec == 0 ? 2 * one_second : one_second / 50;
  const bool is_device = S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode);
  return {.mode = status.st_mode,
          .owner = status.st_uid,
          .device = is_device ? status.st_rdev : status.st_dev,
          .inode = status.st_ino,
          .size = static_cast<std::uint64_t>(status.st_size),
          .modified = nanoseconds_of(status.st_mtim),
          .changed = changed,
          .is_fresh = std::abs(file_clock_now() - changed) <= tick};
}

Digest stamp_for(Aspect aspect, const std::string& path, const FileStatus& status) {
  const FileKind costly = aspect == Aspect::listing ? FileKind::folder : FileKind::file;
  if (status.kind() != costly || status.is_fresh || aspect == Aspect::place || is_kernel_file(path))
    return {};
  static const uid_t user = geteuid();  // another might not be able to read it
  return digest_of_numbers(status.mode, status.owner, status.device, status.inode, status.size,
                           status.modified, status.changed, user);
}

std::string link_target(const std::string& path) {
  std::array<char, PATH_MAX> text;
  const ssize_t size = readlink(path.c_str(), text.data(), text.size());
  return {text.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

bool is_kernel_file(std::string_view path) {
  return is_within(path, "/proc") || is_within(path, "/sys");
}

std::string without_root(std::string_view text, std::string_view root) {
  return root.size() > 1 ? replace_all(text, root, "\1") : std::string(text);
}

void FileStates::remember(const TracedInput& input) {
  if (input.stamp == Digest{}) return;
  const std::scoped_lock lock(mutex_);
  known_.emplace(input.stamp, input.state);
}

FileState FileStates::of(Aspect aspect, const std::string& path, const FileStatus& status) {
  const bool is_writable = status.kind() == FileKind::file && aspect == Aspect::place &&
                           (status.mode & S_IWUSR) != 0 && access(path.c_str(), W_OK) == 0;
  if (status.error == ENOENT || is_writable) return {};
  const Digest stamp = stamp_for(aspect, path, status);
  if (const std::optional<FileState> known = known_by(stamp)) return *known;
  const FileState state =
      aspect == Aspect::listing && status.kind() == FileKind::folder
          ? listing_with(path, {})
          : of_entry(path, status, status.kind() == FileKind::link ? link_target(path) : "");
  if (stamp != Digest{} && stamp == stamp_for(aspect, path, status_at(path)))
    remember({.state = state, .stamp = stamp});
  return state;
}

std::optional<FileState> FileStates::known_by(const Digest& stamp) {
  if (stamp == Digest{}) return std::nullopt;
  const std::scoped_lock lock(mutex_);
  const auto found = known_.find(stamp);
  return found != known_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<FileState> FileStates::without_reading(const std::string& path,
                                                     const FileStatus& status,
                                                     std::string_view link) {
  if (status.error == ENOENT) return FileState{};
  if (status.kind() != FileKind::file) return of_entry(path, status, link);
  return known_by(stamp_for(Aspect::entry, path, status));
}

TracedInput FileStates::input(Aspect aspect, const std::string& path) {
  const FileStatus status = status_at(path);
  return {path, aspect, of(aspect, path, status), stamp_for(aspect, path, status)};
}

ProgramHead FileStates::head_of(const std::string& path, const FileStatus& status) {
  const Digest stamp = stamp_for(Aspect::entry, path, status);
  std::unique_lock lock(mutex_);
  if (const auto found = heads_.find(stamp); found != heads_.end()) return found->second;
  lock.unlock();
  ProgramHead head = read_program_head(path);
  lock.lock();
  if (stamp != Digest{}) heads_.emplace(stamp, head);
  return head;
}

FileState FileStates::of_entry(const std::string& path, const FileStatus& status,
                               std::string_view link) const {
  const FileKind kind = status.kind();
  Digest content;
  if (kind == FileKind::link) content = digest_of(without_root(link, root_));
  if (S_ISCHR(status.mode) || S_ISBLK(status.mode)) content.low = status.device;
  if (kind == FileKind::file && !is_kernel_file(path)) {
    content = digest_of_numbers(status.inode, status.size, status.modified, status.changed);
    try {
      if (status.size <= largest_hashed_file) content = content_digest(path);
    } catch (const Error&) {
      // Its times stand for a content that cannot be read.
    }
  }
  // What others may do in the root differs from one checkout to the next.
  const mode_t mode = path == root_ ? status.mode & S_IRWXU : status.mode;
  return {kind, digest_of_numbers(status.error, mode, status.owner, content.high, content.low)};
}

FileState FileStates::listing_with(const std::string& folder,
                                   const std::map<std::string, FileKind>& kinds) try {
  std::map<std::string, FileKind> all = kinds;
  for (FolderEntry& entry : list_folder(folder)) {
    const FileKind kind = entry.folder ? FileKind::folder : FileKind::file;
    all.try_emplace(std::move(entry.name), entry.link ? FileKind::link : kind);
  }
  std::string text;
  for (const auto& [name, kind] : all) {
    if (kind == FileKind::absent) continue;
    text.append(name) += '/';
    text += static_cast<char>(kind == FileKind::other ? FileKind::file : kind);
  }
  return {FileKind::folder, digest_of(text)};
} catch (const Error&) {
  return {FileKind::other};
}

}  // namespace assay
