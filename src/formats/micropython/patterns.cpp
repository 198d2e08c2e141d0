#include "formats/micropython/patterns.hpp"

#include <algorithm>

#include "match/allowance.hpp"
#include "match/regex.hpp"
#include "match/regex_lines.hpp"
#include "model/diagnostic.hpp"
#include "model/text.hpp"

namespace assay::micropython {
namespace {

// As in run-tests.py, `?` and `|` are special without a backslash.
std::string as_python_regex(std::string_view line) {
  std::string pattern;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '\\') {
      pattern += line.substr(++i, 1);
    } else {
      if (contains("()[]{}.*+^$", line[i])) pattern += '\\';
      pattern += line[i];
    }
  }
  return pattern;
}

// It takes a line with its LF. Python's match() need not reach the end, which shows after a `|` and
// in a last line that has no newline.
Regex regex_for(std::string_view line, const std::string& name, std::size_t number) try {
  const std::string_view end = line.ends_with('\n') ? "\r*\n" : "";
  return Regex::of_python("(?:" + as_python_regex(chomp(line)).append(end) + R"()[\s\S]*)");
} catch (const Error& error) {
  throw Error(name, number, chomp(line), error.what());
}

}  // namespace

std::string with_matches_replaced(std::string_view output, std::string_view reference,
                                  const std::string& name) {
  const RegexAllowance allowance(output.size());
  const std::string whole = std::string(output) + (output.ends_with('\n') ? "" : "\n");
  const std::vector<std::string_view> lines = split_lines(whole);
  const std::vector<std::string_view> patterns = split_lines(without_bom(reference));
  std::string result;
  auto line = lines.begin();
  std::size_t skips = 0;  // marks that wait for the next pattern
  for (std::size_t i = 0; i < patterns.size() && line != lines.end(); ++i) {
    if (chomp(patterns[i]) == any_lines_mark) {
      ++skips;
      continue;
    }
    const Regex regex = regex_for(patterns[i], name, i + 1);
    const auto matches = [&](std::string_view text) {
      RegexAllowance::require_left();
      return regex.matches_all(text);
    };
    if (skips != 0) {
      const auto found = std::find_if(line, lines.end(), matches);
      if (found == lines.end()) break;
      line = found;
      for (; skips != 0; --skips) result.append(any_lines_mark) += '\n';
    }
    result += matches(*line)
                  ? std::string(chomp(patterns[i])) + (patterns[i].ends_with('\n') ? "\n" : "")
                  : std::string(*line);
    ++line;
  }
  for (; line != lines.end(); ++line) result += *line;
  return result;
}

}  // namespace assay::micropython
