// An owned file descriptor, and errors from system calls.
#pragma once

#include <cerrno>
#include <string>
#include <string_view>
#include <utility>

namespace assay {

class Fd {
 public:
  Fd() = default;
  explicit Fd(int fd) : fd_(fd) {}
  Fd(Fd&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Fd& operator=(Fd&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Fd() { close(); }

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  void close();

 private:
  int fd_ = -1;
};

struct Pipe {
  Fd read;
  Fd write;
};
Pipe make_pipe();
Pipe make_socket_pair();  // either end can read and write
Pipe make_named_pipe(const std::string& path);

// Throws "cannot ACTION WHAT: reason": a Shortage if waiting could help, else an Error.
[[noreturn]] void throw_errno(std::string_view action, std::string_view what, int error = errno);

// False, with errno set, if not all was written.
bool write_all(int fd, std::string_view bytes);

// Waits up to `ms`. For a descriptor of -1 it just waits.
bool becomes_readable(int fd, int ms);

// Opens /dev/null on any of 0, 1 and 2 that is closed, so that no other file lands there.
void occupy_standard_streams();

}  // namespace assay
