#include "match/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace assay {
namespace {

bool take_digits(std::string_view& text) { return consume_number(text).has_value(); }
bool take_sign(std::string_view& text) { return consume(text, "-") || consume(text, "+"); }

void take_exponent(std::string_view& text) {
  std::string_view rest = text;
  consume(rest, ".");
  if (!consume_nocase(rest, "e")) return;
  take_sign(rest);
  if (take_digits(rest)) text = rest;
}

// The length of the number that starts the text; 0 if there is none.
std::size_t number_length(std::string_view text) {
  std::string_view rest = text;
  take_sign(rest);
  if (consume_nocase(rest, "nan") || consume_nocase(rest, "infinity") ||
      consume_nocase(rest, "inf")) {
    return rest.empty() || !is_word(rest.front()) ? text.size() - rest.size() : 0;
  }
  const auto has_fraction = [&] { return rest.size() > 1 && rest[0] == '.' && is_digit(rest[1]); };
  if (!take_digits(rest) && !has_fraction()) return 0;
  if (has_fraction() && consume(rest, ".")) take_digits(rest);
  take_exponent(rest);
  // A unit may follow, as in 12ms.
  const std::string_view unit(rest.begin(), std::ranges::find_if_not(rest, is_word));
  return has_fraction() || std::ranges::any_of(unit, is_digit) ? 0 : text.size() - rest.size();
}

struct NumberToken {
  std::string_view before;
  std::string_view number;  // empty at the end of the line
};

NumberToken next_number(std::string_view line, std::size_t& offset) {
  const std::size_t start = offset;
  for (; offset < line.size(); ++offset) {
    if (offset > 0 && (is_word(line[offset - 1]) || line[offset - 1] == '.')) continue;
    if (const std::size_t length = number_length(line.substr(offset)); length != 0) {
      offset += length;
      return {line.substr(start, offset - length - start), line.substr(offset - length, length)};
    }
  }
  return {line.substr(start), {}};
}

// One spelling for all the ways to write a value, with every digit kept.
std::string canonical_number(std::string_view text) {
  const std::string sign = text.starts_with('-') ? "-" : "";
  take_sign(text);
  if (consume_nocase(text, "nan")) return "nan";
  if (consume_nocase(text, "inf")) return sign + "inf";
  const std::string_view mantissa = text.substr(0, text.find_first_of("eE"));
  std::string_view exponent = text.substr(std::min(mantissa.size() + 1, text.size()));
  const bool tiny = exponent.starts_with('-');
  take_sign(exponent);
  const std::uint64_t power = consume_number(exponent).value_or(0);
  if (power > INT32_MAX) return sign + std::string(text);
  const std::string digits = replace_all(mantissa, ".", "");
  const std::size_t first = digits.find_first_not_of('0');
  if (first == std::string::npos) return "0";
  const std::size_t point = std::min(mantissa.find('.'), mantissa.size());
  return fmt::format("{}.{}e{}", sign,
                     digits.substr(first, digits.find_last_not_of('0') + 1 - first),
                     static_cast<std::int64_t>(point - first + (tiny ? -power : power)));
}

long double number_value(std::string_view text) {
  return std::strtold(std::string(text).c_str(), nullptr);
}

std::optional<BadNumber> check_number(std::string_view expected, std::string_view actual,
                                      const Tolerance& tolerance) {
  if (expected == actual) return std::nullopt;
  const long double wanted = number_value(expected);
  const long double seen = number_value(actual);
  if (tolerance.allows(wanted, seen) || canonical_number(expected) == canonical_number(actual))
    return std::nullopt;
  return BadNumber{expected, actual, std::abs(seen - wanted), tolerance.bound_at(wanted)};
}

}  // namespace

NumberComparison compare_numbers(std::string_view expected, std::string_view actual,
                                 const Tolerance& tolerance) {
  NumberComparison result;
  for (std::size_t expected_offset = 0, actual_offset = 0;;) {
    const NumberToken left = next_number(expected, expected_offset);
    const NumberToken right = next_number(actual, actual_offset);
    result.text_differs =
        left.before != right.before || left.number.empty() != right.number.empty();
    if (result.text_differs || left.number.empty()) return result;
    const auto bad = check_number(left.number, right.number, tolerance);
    if (bad && result.bad_numbers++ == 0) result.first = *bad;
  }
}

}  // namespace assay
