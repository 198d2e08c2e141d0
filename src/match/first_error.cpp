#include "match/first_error.hpp"

#include <algorithm>
#include <array>

#include "match/line_reader.hpp"
#include "match/regex.hpp"

namespace assay {
namespace {

constexpr std::uint64_t searched_bytes = 64 * mebibyte;
constexpr std::size_t longest_error_line = 500;
constexpr std::size_t lines_before = 2;
constexpr std::size_t lines_after = 6;

std::string kept_line(std::string_view line) {
  return clip(chomp(line), longest_error_line) + "\n";
}

}  // namespace

bool looks_like_error(std::string_view line) {
  static const Regex alarming(
      R"((?:[Ee]rror|Exception)(?:\[\w+\])?:|\bError \d|^not ok\b|^Traceback|Failure$|Sanitizer:|)"
      R"(\b(?:ERROR|FAIL|FAILED|FAILURE|FATAL|BUG:|Assertion|Aborted|Segmentation fault)(?!\w)|)"
      R"(\b(?:[Ff]ailed|[Ff]atal|panic|panicked|command not found|undefined reference)\b|: not found$)",
      Regex::Unit::byte);
  // A line of success may name what it tested, and a summary may count no failures.
  static const Regex harmless(
      R"((?i)^[\s\[#]*(?:ok|pass|passed|xfail|skip|skipped|run)\b|[.:] *(?:ok|pass|passed)\W*$|)"
      R"(\b(?:0|no) (?:tests? |checks? )?(?:failed|fail)\b|(?:error|fail|failed) *[:=] *0\b|# todo)",
      Regex::Unit::byte);
  line = chomp(line).substr(0, longest_error_line);
  return alarming.found_in(line) && !harmless.found_in(line);
}

FirstError first_error_in(const Content& output) {
  LineReader lines(output, 0);
  std::array<std::string, lines_before> recent;
  for (std::uint64_t number = 1; lines.offset() < searched_bytes; ++number) {
    const std::uint64_t offset = lines.offset();
    const std::string_view line = lines.next();
    if (line.empty() || lines.binary()) break;
    if (!looks_like_error(line)) {
      std::ranges::rotate(recent, recent.begin() + 1);
      recent.back() = line.substr(0, 2 * longest_error_line);
      continue;
    }
    FirstError found{number, offset, "", kept_line(line)};
    for (const std::string& earlier : recent) {
      if (!earlier.empty()) found.before += kept_line(earlier);
    }
    for (std::size_t i = 0; i < lines_after; ++i) {
      if (const std::string_view next = lines.next(); !next.empty()) found.text += kept_line(next);
    }
    return found;
  }
  return {};
}

void mark_first_errors(Verdict& verdict) {
  for (Difference& difference : verdict.differences) {
    auto* excerpt = std::get_if<Excerpt>(&difference);
    if (excerpt == nullptr || excerpt->kind != Excerpt::Kind::output || excerpt->text.empty())
      continue;
    try {
      if (excerpt->text.size() < excerpt->size) {
        if (!excerpt->file.empty())
          excerpt->first_error = first_error_in(Content::of_file(excerpt->file));
      } else if (split_lines(excerpt->text).size() > brief_output_lines) {
        excerpt->first_error = first_error_in(Content(excerpt->text));
      }
    } catch (const Error&) {
      // The end of the output must do.
    }
  }
}

}  // namespace assay
