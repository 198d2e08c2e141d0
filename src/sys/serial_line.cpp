#include "sys/serial_line.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <grp.h>
#include <linux/magic.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/un.h>
#include <termios.h>
#include <unistd.h>

#include <cmath>

#include "sys/file.hpp"

namespace assay {
namespace {

constexpr std::string_view socket_scheme = "socket://";
constexpr timeval connect_patience{.tv_sec = 5};

[[noreturn]] void throw_busy(const std::string& port) {
  throw Error(fmt::format("{} is busy: another run or program has it", port));
}

[[noreturn]] void throw_forbidden(const std::string& port) {
  struct stat status{};
  const group* owner = stat(port.c_str(), &status) == 0 ? getgrgid(status.st_gid) : nullptr;
  const std::string name = owner != nullptr ? owner->gr_name : std::to_string(status.st_gid);
  if ((status.st_mode & 0060) != 0060) {
    throw Error(fmt::format("no permission to use {}, which its group, {}, may not use either",
                            port, name));
  }
  throw Error(fmt::format(
      "no permission to use {0}: join the group {1} (sudo usermod -aG {1} $USER), and log in again",
      port, name));
}

bool is_pseudo_terminal(const Fd& device) {
  struct statfs system{};
  return fstatfs(device.get(), &system) == 0 && system.f_type == DEVPTS_SUPER_MAGIC;
}

// A name in the abstract socket namespace is a lock that needs no file, and ends with its holder.
Fd lock_name(const std::string& port) {
  Fd lock(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{.sun_family = AF_UNIX};
  fmt::format_to_n(&address.sun_path[1], sizeof address.sun_path - 1, "assay {}", port);
  if (bind(lock.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0)
    return lock;
  if (errno == EADDRINUSE) throw_busy(port);
  throw_errno("lock", port);
}

bool has_sent_all(int fd) {
  int queued = 0;
  return ioctl(fd, TIOCOUTQ, &queued) != 0 || queued == 0;
}

}  // namespace

class SerialLine::SavedMode {
 public:
  SavedMode(int fd, const termios& mode) : fd_(fd), mode_(mode) {}
  SavedMode(const SavedMode&) = delete;
  SavedMode& operator=(const SavedMode&) = delete;

  // The last bytes should leave at the present speed, but a stuck board would never take them.
  ~SavedMode() {
    for (int left = 20; left > 0 && !has_sent_all(fd_); --left) becomes_readable(-1, 10);
    tcsetattr(fd_, has_sent_all(fd_) ? TCSADRAIN : TCSANOW, &mode_);
    // Closing would not do: a process that another thread is starting has a copy until its exec.
    flock(fd_, LOCK_UN);
  }

 private:
  int fd_;
  termios mode_;
};

SerialLine::SerialLine(std::string port, std::size_t baud) : port_(std::move(port)), baud_(baud) {
  open();
}

SerialLine::SerialLine(Command program, std::string log)
    : port_(std::move(log)), program_(std::move(program)) {
  open();
}

void SerialLine::open() {
  if (is_program()) {
    start_program();
  } else if (port_.starts_with(socket_scheme)) {
    open_socket();
  } else {
    open_device();
  }
  fcntl(fd_.get(), F_SETFL, O_NONBLOCK);
}

void SerialLine::open_device() {
  Fd device(::open(port_.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  if (!device && errno == EACCES) throw_forbidden(port_);
  if (!device && errno != EBUSY) throw_errno("open", port_);
  if (!device || flock(device.get(), LOCK_EX | LOCK_NB) != 0) throw_busy(port_);
  termios mode{};
  if (tcgetattr(device.get(), &mode) != 0) throw Error(port_ + " is not a serial port");
  auto saved = std::make_shared<SavedMode>(device.get(), mode);
  mode.c_iflag = mode.c_oflag = mode.c_lflag = 0;
  // HUPCL drops DTR on closing, even if assay is killed. While DTR is high, a board with native USB
  // waits at each print for a reader.
  mode.c_cflag = (mode.c_cflag & HUPCL) | CS8 | CREAD | CLOCAL;
  mode.c_cc[VMIN] = 1;
  mode.c_cc[VTIME] = 0;
  if (cfsetspeed(&mode, static_cast<speed_t>(baud_)) != 0 ||
      tcsetattr(device.get(), TCSANOW, &mode) != 0) {
    throw_errno("set up", fmt::format("{} for {} baud", port_, baud_));
  }
  lasting_ = !is_pseudo_terminal(device);
  fd_ = std::move(device);
  saved_mode_ = std::move(saved);
}

void SerialLine::open_socket() {
  const std::string address = port_.substr(socket_scheme.size());
  const std::size_t colon = address.rfind(':');
  if (colon == std::string::npos) throw Error(port_ + " must have the form socket://HOST:PORT");
  const std::string host = replace_all(replace_all(address.substr(0, colon), "[", ""), "]", "");
  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), &address[colon + 1], &wanted, &found)) {
    throw Error(fmt::format("cannot find {}: {}", port_, gai_strerror(error)));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  if (!lock_) lock_ = lock_name(port_);
  int error = 0;
  for (; found != nullptr; found = found->ai_next) {
    Fd link(socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const int on = 1;
    setsockopt(link.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    setsockopt(link.get(), SOL_SOCKET, SO_SNDTIMEO, &connect_patience, sizeof connect_patience);
    if (connect(link.get(), found->ai_addr, found->ai_addrlen) == 0) {
      fd_ = std::move(link);
      return;
    }
    error = errno == EINPROGRESS ? ETIMEDOUT : errno;
  }
  throw_errno("connect to", port_, error);
}

void SerialLine::start_program() {
  Pipe ends = make_socket_pair();
  fd_ = std::move(ends.read);
  child_ = std::make_unique<Child>(program_, ends.write.get(), create_file(port_).get(),
                                   ends.write.get());
}

bool SerialLine::reopen() try {
  child_.reset();
  saved_mode_.reset();
  fd_.close();
  open();
  return true;
} catch (const Error&) {
  return false;
}

void SerialLine::lose() const {
  if (!is_program()) throw LineLost("its port has vanished");
  becomes_readable(child_ ? child_->fd() : -1, 100);  // so that its last words are in the log
  const std::string log = read_file(port_);
  const std::string_view words = last_line(log);
  throw LineLost(
      fmt::format("its board-command has ended{}{}", words.empty() ? "" : ": ", clip(words, 300)));
}

void SerialLine::read_into(std::string& input, double seconds, bool until_writable) {
  if (!fd_) lose();
  pollfd watched{.fd = fd_.get(),
                 .events = static_cast<short>(POLLIN | (until_writable ? POLLOUT : 0))};
  const timespec patience{static_cast<time_t>(seconds),
                          std::lround(std::fmod(seconds, 1) * 999'999'999)};
  if (ppoll(&watched, 1, &patience, nullptr) <= 0 || watched.revents == POLLOUT) return;
  std::array<char, 16 * kibibyte> block;
  const ssize_t got = read(fd_.get(), block.data(), block.size());
  if (got == 0 || (got < 0 && errno != EAGAIN)) lose();
  if (got > 0) input.append(block.data(), got);
}

std::size_t SerialLine::write_some(std::string_view bytes) {
  const ssize_t written = write(fd_.get(), bytes.data(), bytes.size());
  if (written < 0 && errno != EAGAIN) lose();
  return std::max<ssize_t>(written, 0);
}

bool SerialLine::is_drained() const { return has_sent_all(fd_.get()); }

}  // namespace assay
