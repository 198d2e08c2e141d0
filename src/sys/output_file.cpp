// Truncating a file also frees the blocks that were reserved past its end. So the number of its
// blocks shows afterwards whether that happened.
#include "sys/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>
#include <mutex>
#include <tuple>
#include <utility>

#include "model/diagnostic.hpp"
#include "sys/file.hpp"
#include "sys/inotify.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::uint64_t spare_room = 64 * kibibyte;

// One descriptor serves all files, since a user may have few.
class OpenCounter {
 public:
  static OpenCounter& instance() {
    static OpenCounter counter;
    return counter;
  }

  // Closes are watched only because the kernel merges equal events that follow each other.
  int start(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    const int watch = inotify_add_watch(events_.get(), path.c_str(), IN_OPEN | IN_CLOSE);
    if (watch >= 0) opens_[watch] = 0;
    return watch;
  }

  // Nothing if events were lost.
  std::optional<std::size_t> stop(int watch) {
    if (watch < 0) return std::nullopt;
    inotify_rm_watch(events_.get(), watch);
    const std::scoped_lock lock(mutex_);
    count_events();
    const auto found = opens_.extract(watch);
    return found ? std::optional(found.mapped()) : std::nullopt;
  }

  // An open of assay's own, which is not counted.
  Fd open_unseen(int watch, const std::string& path) {
    const std::scoped_lock lock(mutex_);
    count_events();
    Fd file = open_to_read(path);
    count_events();
    if (const auto found = opens_.find(watch); found != opens_.end() && found->second != 0)
      --found->second;
    return file;
  }

 private:
  void count_events() {
    for (const FileEvent& event : take_file_events(events_)) {
      if ((event.mask & IN_Q_OVERFLOW) != 0) opens_.clear();
      if ((event.mask & IN_OPEN) != 0 && opens_.contains(event.watch)) ++opens_[event.watch];
    }
  }

  Fd events_{inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
  std::mutex mutex_;
  std::map<int, std::size_t> opens_;  // by watch
};

struct stat status_of(const Fd& file) {
  struct stat status{};
  if (fstat(file.get(), &status) != 0) throw_errno("measure", "a file");
  return status;
}

std::uint64_t bytes_taken(const Fd& file) {
  constexpr std::uint64_t block = 512;
  return status_of(file).st_blocks * block;
}

[[noreturn]] void throw_disk_full(const std::string& path) {
  remove_tree(path);
  throw Error(fmt::format("the disk is full, so {} may be cut short", shown_path(path)));
}

}  // namespace

OutputFile::OutputFile(std::string path, bool append)
    : path_(std::move(path)), append_(append), writer_(create_file(path_, true)) {
  if (!append) fcntl(writer_.get(), F_SETFL, 0);
}

OutputFile::~OutputFile() {  // NOLINT(bugprone-exception-escape): only for want of memory
  if (watch_ >= 0) OpenCounter::instance().stop(watch_);
}

void OutputFile::leave_unguarded() { reader_ = open_to_read(path_); }

void OutputFile::guard(std::uint64_t expected_size) {
  reader_ = open_to_read(path_);
  reserve_and_watch(expected_size);
}

void OutputFile::guard_later(std::uint64_t expected_size) {
  // No disk fills so much in the moment that passes.
  if (free_room(writer_) < gibibyte || fcntl(writer_.get(), F_SETLEASE, F_WRLCK) != 0)
    return guard(expected_size);
  put_off_ = expected_size;
}

void OutputFile::settle(bool processes_left) {
  const std::optional<std::uint64_t> expected_size = std::exchange(put_off_, std::nullopt);
  if (!expected_size) return;
  was_left_alone_ = !processes_left && fcntl(writer_.get(), F_GETLEASE) == F_WRLCK;
  if (!was_left_alone_) reserve_and_watch(std::max(*expected_size, size()));
  lease_expired_ = fcntl(writer_.get(), F_SETLEASE, F_UNLCK) != 0;
}

std::uint64_t OutputFile::size() const { return size_of(reader_ ? reader_ : writer_); }

void OutputFile::reserve_and_watch(std::uint64_t expected_size) {
  const std::uint64_t room = expected_size + spare_room;
  if (fallocate(writer_.get(), FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(room)) != 0 &&
      (errno == ENOSPC || errno == EDQUOT))
    throw_disk_full(path_);
  // Some file systems only pretend.
  if (const std::uint64_t taken = bytes_taken(writer_); taken >= room) reserved_ = taken;
  watch_ = OpenCounter::instance().start(path_);
}

void OutputFile::close_writer() {
  if (!writer_) return;
  settle(true);
  written_to_ = lseek(writer_.get(), 0, SEEK_CUR);
  if (was_left_alone_) {
    reader_ = std::move(writer_);
  } else if (!reader_) {
    // The process may have moved the file.
    const std::string own = fmt::format("/proc/self/fd/{}", writer_.get());
    reader_ = watch_ < 0 ? open_to_read(own) : OpenCounter::instance().open_unseen(watch_, own);
  }
  writer_.close();
}

std::optional<bool> OutputFile::was_emptied() const {
  constexpr std::uint64_t margin = spare_room / 2;  // for the file system's own blocks
  if (reserved_ == 0) return std::nullopt;
  const std::uint64_t taken = bytes_taken(reader_);
  if (taken + margin / 2 < reserved_) return true;
  if (taken < reserved_ + margin && size_of(reader_) + margin < reserved_) return false;
  return std::nullopt;
}

std::string OutputFile::loss(const std::function<bool()>& is_appended_to) {
  close_writer();
  const std::optional<std::size_t> opens = OpenCounter::instance().stop(std::exchange(watch_, -1));
  struct stat named{};
  const struct stat own = status_of(reader_);
  if (lstat(path_.c_str(), &named) != 0 || named.st_ino != own.st_ino) return replaced_output;

  const bool reopened = opens > 0U && !(is_appended_to && is_appended_to());
  const bool emptied =
      lease_expired_ || was_emptied().value_or(reopened) || std::cmp_less(own.st_size, written_to_);
  // Without appending, the process writes over what came in by another way.
  const bool overwritten = !append_ && reopened;
  // The kernel may have merged that one open with assay's own, which leaves a count of 0.
  const bool had_one_writer = written_to_ == 0 && opens && *opens <= 1;
  if ((!emptied && !overwritten) || had_one_writer) return {};
  return R"(the test opened its output again, as > /dev/stderr does, which may have erased some; )"
         R"(set capture = "pipe" to keep all of it)";
}

Content OutputFile::content() && {
  close_writer();
  if (!was_left_alone_ && free_room(reader_) == 0) throw_disk_full(path_);
  return {std::move(reader_), path_};
}

void release_reserved_room(const std::string& path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode))
    std::ignore = truncate(path.c_str(), status.st_size);
}

}  // namespace assay
