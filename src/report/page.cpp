#include "report/page.hpp"

#include <unistd.h>

#include <algorithm>

#include "model/text.hpp"
#include "report/visible.hpp"
#include "sys/fd.hpp"

namespace assay {
namespace {

std::string_view ink_code(Ink ink) {
  switch (ink) {
    case Ink::plain: break;
    case Ink::dim: return "2";
    case Ink::bold: return "1";
    case Ink::red: return "31";
    case Ink::green: return "32";
    case Ink::yellow: return "33";
    case Ink::red_mark: return "31;7";
    case Ink::green_mark: return "32;7";
  }
  return {};
}

// GitHub obeys "::" after any white space at the start of a line, and "##[" anywhere.
std::string without_github_commands(std::string_view text) {
  std::string result;
  for (std::string_view line : split_lines(text)) {
    const auto lead = std::ranges::find_if(line, [](char c) { return c > ' '; }) - line.begin();
    result += line.substr(0, lead);
    line.remove_prefix(lead);
    if (consume(line, "::")) result += "\\x3a:";
    result += replace_all(line, "##[", "##\\x5b");
  }
  return result;
}

}  // namespace

Page& Page::put(std::string_view text, Ink ink) {
  if (screen_.colour && ink != Ink::plain && !text.empty()) {
    pending_ += fmt::format("\x1b[{}m{}\x1b[0m", ink_code(ink), printable(text));
  } else {
    pending_ += printable(text);
  }
  return *this;
}

void Page::line(std::string_view text, Ink ink) {
  put(text, ink);
  pending_ += '\n';
  if (fd_ >= 0 && pending_.size() > 256 * kibibyte) flush();
}

void Page::put_stream(std::string_view bytes) {
  if (!screen_.live) {
    put_raw(bytes);
    return;
  }
  for (const std::string_view piece : split_lines(bytes)) {
    put(chomp(piece));
    if (piece.ends_with('\n')) pending_ += '\n';
  }
}

bool Page::flush() {
  if (screen_.github) pending_ = without_github_commands(pending_);
  intact_ = (fd_ < 0 || write_all(fd_, pending_)) && intact_;
  pending_.clear();
  return intact_;
}

void note(std::string_view message) { Page(STDERR_FILENO).put("note: ", Ink::bold).line(message); }

void warn(std::string_view message) {
  Page(STDERR_FILENO).put("warning: ", Ink::yellow).line(message);
}

}  // namespace assay
