// Text on its way to a terminal or a pipe. It goes out in whole pieces, so nothing interleaves.
#pragma once

#include <fmt/format.h>

#include <string>

#include "sys/terminal.hpp"

namespace assay {

enum class Ink { plain, dim, bold, red, green, yellow, red_mark, green_mark };

class Page {
 public:
  Page() : Page(-1, {}) {}  // only gathers plain text, in pending()
  explicit Page(int fd) : Page(fd, screen_of(fd)) {}
  Page(int fd, Screen screen) : fd_(fd), screen_(screen) {}
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;
  ~Page() { flush(); }

  int fd() const { return fd_; }
  const Screen& screen() const { return screen_; }

  // Takes any bytes: what a terminal would act on is escaped.
  Page& put(std::string_view text, Ink ink = Ink::plain);
  void line(std::string_view text = {}, Ink ink = Ink::plain);

  // For text that is known to be safe, or that is meant to act.
  void put_raw(std::string_view bytes) { pending_ += bytes; }

  // What a program printed, as it comes. A terminal gets only its text, tabs and line ends.
  void put_stream(std::string_view bytes);

  const std::string& pending() const { return pending_; }

  // False if anything so far could not be written.
  bool flush();

 private:
  int fd_;
  Screen screen_;
  std::string pending_;
  bool intact_ = true;
};

// "warning: MESSAGE" and "note: MESSAGE" on standard error.
void warn(std::string_view message);
void note(std::string_view message);

}  // namespace assay
