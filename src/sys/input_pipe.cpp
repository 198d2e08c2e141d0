#include "sys/input_pipe.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

namespace assay {

InputPipe::InputPipe(std::string_view text) : rest_(text) {
  fcntl(pipe_.write.get(), F_SETFL, O_NONBLOCK);
  if (!write_some()) return;
  writer_ = std::jthread([this](const std::stop_token& stop) {
    constexpr int patience_ms = 20;
    pollfd writable{.fd = pipe_.write.get(), .events = POLLOUT};
    while (!stop.stop_requested() && write_some()) poll(&writable, 1, patience_ms);
  });
}

bool InputPipe::write_some() {
  const ssize_t written = write(pipe_.write.get(), rest_.data(), rest_.size());
  if (written > 0) rest_.remove_prefix(written);
  if (!rest_.empty() && (written >= 0 || errno == EAGAIN)) return true;
  pipe_.write.close();
  return false;
}

}  // namespace assay
