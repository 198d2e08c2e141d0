#include "sys/fd.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "model/diagnostic.hpp"

namespace assay {

void Fd::close() {
  if (fd_ >= 0) ::close(std::exchange(fd_, -1));
}

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("make", "a pipe");
  return {Fd(ends[0]), Fd(ends[1])};
}

Pipe make_socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw_errno("make", "a pair of sockets");
  return {Fd(ends[0]), Fd(ends[1])};
}

Pipe make_named_pipe(const std::string& path) {
  if (mkfifo(path.c_str(), 0600) != 0) throw_errno("make the pipe", path);
  Pipe pipe{Fd(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC))};
  if (pipe.read) pipe.write = Fd(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (!pipe.write) throw_errno("open", path);
  return pipe;
}

void throw_errno(std::string_view action, std::string_view what, int error) {
  std::string message =
      fmt::format("cannot {} {}: {}", action, what, std::generic_category().message(error));
  if (error == EMFILE || error == ENFILE || error == EAGAIN) throw Shortage(std::move(message));
  throw Error(std::move(message));
}

bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(fd, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {  // whoever shares our output made it non-blocking
      pollfd writable{.fd = fd, .events = POLLOUT};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

bool becomes_readable(int fd, int ms) {
  pollfd watched{.fd = fd, .events = POLLIN};
  return poll(&watched, 1, ms) > 0;
}

void occupy_standard_streams() {
  for (int fd = 0; fd <= STDERR_FILENO; ++fd) {
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

}  // namespace assay
