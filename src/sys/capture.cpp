#include "sys/capture.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "sys/file.hpp"

namespace assay {
namespace {

// The kernel refuses a read lease while anyone has the file open for writing.
bool has_writer(const Fd& file) {
  if (fcntl(file.get(), F_SETLEASE, F_RDLCK) != 0) return true;
  fcntl(file.get(), F_SETLEASE, F_UNLCK);
  return false;
}

}  // namespace

bool PipeCapture::pump(int pidfd, int ms, int alarm) {
  // Most tests are over within moments, and the pipes hold all that they print. Waiting for the
  // exit alone then wakes this thread once, not at every write and close.
  if (std::exchange(fresh_, false) && becomes_readable(pidfd, 2)) return true;
  std::array<pollfd, 4> watched{{{.fd = pipes_[0].get(), .events = POLLIN},
                                 {.fd = pipes_[1].get(), .events = POLLIN},
                                 {.fd = pidfd, .events = POLLIN},
                                 {.fd = alarm, .events = POLLIN}}};
  if (poll(watched.data(), watched.size(), ms) <= 0) return false;
  drain(pipes_[0], watched[0].revents, streams_.out);
  drain(pipes_[1], watched[1].revents, streams_.err);
  return watched[2].revents != 0;
}

void PipeCapture::drain(Fd& pipe, short events, const Sink& sink) {
  if (events == 0) return;
  std::array<char, 64 * kibibyte> block;
  ssize_t got = (events & POLLIN) != 0 ? read(pipe.get(), block.data(), block.size()) : 0;
  if (got < 0 && errno == EAGAIN) return;
  if (got < 0 && errno == EIO && terminal_) got = 0;  // that is how a terminal ends
  if (got < 0) throw_errno("read", "the test's output");
  // A test that prints much then waits less often for room. It does no harm if this is refused.
  if (got == std::ssize(block) && !std::exchange(widened_, true))
    fcntl(pipe.get(), F_SETPIPE_SZ, mebibyte);
  size_ += got;
  if (got > 0) sink({block.data(), static_cast<std::size_t>(got)});
  // With no writer left, a short read has taken everything from a pipe.
  if (got < (terminal_ ? 1 : std::ssize(block)) && (events & POLLHUP) != 0) pipe.close();
}

bool FileCapture::pump(int pidfd, int ms, int /*alarm*/) {
  const bool ended = becomes_readable(pidfd, std::min(ms, pidfd < 0 || echo_ ? 10 : watch_tick_ms));
  if (!ended) settle(true);
  while (echo_) {
    std::array<char, 4096> block{};
    const ssize_t got = read(out_.reader().get(), block.data(), block.size());
    if (got <= 0) break;
    echo_({block.data(), static_cast<std::size_t>(got)});
  }
  return ended;
}

std::uint64_t FileCapture::size() const {
  return out_.size() + (err_ != nullptr ? err_->size() : 0);
}

void FileCapture::settle(bool processes_left) {
  out_.settle(processes_left);
  if (err_ != nullptr) err_->settle(processes_left);
}

bool FileCapture::held(const Child& child) {
  const bool processes_left = child.group_lives();
  settle(processes_left);
  out_.close_writer();
  if (err_ != nullptr) err_->close_writer();
  return processes_left &&
         (has_writer(out_.reader()) || (err_ != nullptr && has_writer(err_->reader())));
}

}  // namespace assay
