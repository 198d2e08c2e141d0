#include "match/console.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace assay {

std::string without_colours(std::string_view text) {
  std::string result;
  for (std::size_t at = text.find("\x1b["); at != std::string_view::npos; at = text.find("\x1b[")) {
    const std::size_t end = text.find_first_not_of("0123456789;", at + 2);
    const bool colour = end != std::string_view::npos && text[end] == 'm';
    result += text.substr(0, colour ? at : at + 2);
    text.remove_prefix(colour ? end + 1 : at + 2);
  }
  return result += text;
}

std::vector<ConsoleLine> console_lines(std::string_view text) {
  const std::string plain = without_colours(without_bom(text));
  std::size_t number = std::count(plain.data(), trim_left(plain).data(), '\n');
  std::vector<ConsoleLine> lines;
  for (const std::string_view line : split_lines(trim(plain))) {
    ++number;
    for (const std::string_view piece : split_words(line, "\r\n")) {
      lines.push_back({std::string(piece), number});
    }
  }
  return lines;
}

std::string tidy_console(std::string_view text) {
  std::string result;
  for (const ConsoleLine& line : console_lines(text)) result.append(line.text) += '\n';
  return result;
}

}  // namespace assay
