// Text from a board's console, of which blank lines, colour codes, the kind of line end and white
// space at the very start and end do not count.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay {

std::string without_colours(std::string_view text);

struct ConsoleLine {
  std::string text;        // without a line end
  std::size_t number = 0;  // in the original
};

std::vector<ConsoleLine> console_lines(std::string_view text);

// Those lines, each with an LF.
std::string tidy_console(std::string_view text);

}  // namespace assay
