// What kind of screen a descriptor leads to, single key presses, and terminals for tests.
#pragma once

#include <termios.h>

#include <cstddef>
#include <optional>
#include "sys/fd.hpp"

namespace assay {

struct Screen {
  bool live = false;  // a terminal on which a line can be redrawn
  bool colour = false;
  std::size_t width = 120;
  bool github = false;  // the log of GitHub Actions, which obeys some lines as commands
};

// Heeds NO_COLOR, CLICOLOR_FORCE and TERM=dumb, and COLUMNS where there is no terminal to ask.
Screen screen_of(int fd);

// A pseudo-terminal of 80 by 24 that passes output on unchanged. If `link` is given, that path
// leads to its writing end.
Pipe make_terminal(const std::string& link);

// Reads standard input a key at a time, without echo. Ctrl-C is a key like any other, so that the
// terminal is always put back.
class Keyboard {
 public:
  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  // Nothing at the end of input.
  std::optional<char> next_key() const;

 private:
  int fd_ = 0;
  termios saved_{};
};

}  // namespace assay
