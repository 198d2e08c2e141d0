#include "sys/terminal.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include <array>
#include <cstdlib>
#include "sys/command.hpp"
#include "sys/fd.hpp"

namespace assay {

Screen screen_of(int fd) {
  Screen screen;
  screen.live = isatty(fd) != 0 && env_value("TERM") != "dumb";
  screen.github = env_value("GITHUB_ACTIONS") == "true";
  const std::string forced = env_value("CLICOLOR_FORCE").value_or("");
  screen.colour = env_value("NO_COLOR").value_or("").empty() &&
                  (screen.live || (!forced.empty() && forced != "0"));
  const std::string columns = env_value("COLUMNS").value_or("");
  std::string_view digits = columns;
  winsize size{};
  if (ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col != 0) {
    screen.width = size.ws_col;
  } else if (const auto width = consume_number(digits); width > 0U) {
    screen.width = *width;
  }
  screen.width = std::clamp<std::size_t>(screen.width, 20, 1000);
  return screen;
}

Pipe make_terminal(const std::string& link) {
  Pipe ends{Fd(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC))};
  std::array<char, 64> name{};
  if (ends.read && unlockpt(ends.read.get()) == 0 &&
      ptsname_r(ends.read.get(), name.data(), name.size()) == 0) {
    ends.write = Fd(open(name.data(), O_RDWR | O_NOCTTY | O_CLOEXEC));
  }
  termios mode{};
  if (!ends.write || tcgetattr(ends.write.get(), &mode) != 0) throw_errno("make", "a terminal");
  mode.c_oflag &= ~OPOST;
  tcsetattr(ends.write.get(), TCSANOW, &mode);
  const winsize size{.ws_row = 24, .ws_col = 80};
  ioctl(ends.write.get(), TIOCSWINSZ, &size);
  if (!link.empty() && symlink(name.data(), link.c_str()) != 0) throw_errno("make the link", link);
  return ends;
}

Keyboard::Keyboard() {
  if (tcgetattr(fd_, &saved_) != 0) throw_errno("read keys from", "standard input");
  termios keys = saved_;
  keys.c_lflag &= ~(ICANON | ECHO | ISIG);
  keys.c_cc[VMIN] = 1;
  keys.c_cc[VTIME] = 0;
  tcsetattr(fd_, TCSANOW, &keys);
}

Keyboard::~Keyboard() { tcsetattr(fd_, TCSANOW, &saved_); }

std::optional<char> Keyboard::next_key() const {
  char key = 0;
  return read(fd_, &key, 1) == 1 ? std::optional(key) : std::nullopt;
}

}  // namespace assay
