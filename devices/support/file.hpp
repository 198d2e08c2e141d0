// An open device node or file, whose every failure names it.
#pragma once

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/status.hpp"

namespace devices {

// Look before you open: merely opening some devices acts on them.
inline struct stat status_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) fail(path, "cannot open it");
  return status;
}

class File {
 public:
  File(std::string path, int flags)
      : path_(std::move(path)), fd_(open(path_.c_str(), flags | O_CLOEXEC | O_NOCTTY)) {
    if (fd_ < 0) fail(path_, errno == EBUSY ? "it is mounted or in use" : "cannot open it");
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(fd_); }

  const std::string& path() const { return path_; }
  int fd() const { return fd_; }

  template <typename Argument = int>
  int control(const char* what, unsigned long request, Argument argument = 0) const {
    const int result = ioctl(fd_, request, argument);
    if (result < 0) fail(path_, what);
    return result;
  }

 private:
  std::string path_;
  int fd_;
};

}  // namespace devices
