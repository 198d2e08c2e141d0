#include "match/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace assay {
namespace {

bool take_digits(std::string_view& text) { return consume_number(text).has_value(); }
bool take_sign(std::string_view& text) { return consume(text, "-") || consume(text, "+"); }

std::size_t digits_at_start(std::string_view text) {
  return std::ranges::find_if_not(text, is_digit) - text.begin();
}

bool starts_with_fraction(std::string_view text) {
  return text.size() > 1 && text[0] == '.' && is_digit(text[1]);
}

// Takes a mark and exactly so many digits, if they end a word.
bool take_fixed_exponent(std::string_view& text, std::string_view mark, std::size_t digits) {
  std::string_view rest = text;
  if (!consume(rest, mark) || digits_at_start(rest) != digits) return false;
  rest.remove_prefix(digits);
  if (starts_with_fraction(rest) || (!rest.empty() && is_word(rest.front()))) return false;
  text = rest;
  return true;
}

// Fortran's forms count only after a point, since 3d7 is more likely a hash or a duration.
void take_exponent(std::string_view& text, std::string_view mantissa) {
  std::string_view rest = text;
  const bool has_point = contains(mantissa, '.') || consume(rest, ".");
  if (has_point && (take_fixed_exponent(rest, "E ", 2) || take_fixed_exponent(rest, "D ", 2))) {
    text = rest;
  } else if (!rest.empty() && contains(has_point ? "eEdDqQ" : "eE", rest.front())) {
    rest.remove_prefix(1);
    take_sign(rest);
    if (take_digits(rest)) text = rest;
  } else if (mantissa.find('.') <= 1 && text.size() > 1 && text[1] != '0') {
    // Fortran drops the letter to make room for a third digit: 0.15+100.
    if (!take_fixed_exponent(text, "+", 3)) take_fixed_exponent(text, "-", 3);
  }
}

// The digits before `rest` are the upper part of a number in a form that is not read as one:
// 1D+10, 10^6, 10**6, 1,000 or 1,05. A tolerance on that part would allow a far larger error.
bool number_goes_on(std::string_view rest, bool is_whole) {
  if (is_whole && (consume(rest, ",0") || consume(rest, "'0"))) return take_digits(rest);
  if (consume(rest, "^") || consume(rest, "**")) {
    take_sign(rest);
    return take_digits(rest);
  }
  return (consume_nocase(rest, "d") || consume_nocase(rest, "q")) && take_sign(rest) &&
         take_digits(rest);
}

// Digits after `head` are the exponent of something that is text, such as 0x1.8p+10 or x1e+10.
bool ends_in_exponent_mark(std::string_view head) {
  const auto drop = [&](std::string_view any) {
    const bool found = !head.empty() && contains(any, head.back());
    if (found) head.remove_suffix(1);
    return found;
  };
  const bool has_sign = drop("+-");
  if (has_sign && drop("pP")) {
    while (drop("0123456789abcdefABCDEF.")) {
    }
    return drop("xX") && drop("0");
  }
  if (head.ends_with("**")) {
    head.remove_suffix(2);
  } else if (!drop("^") && !(has_sign && drop("eEdDqQ"))) {
    return false;
  }
  drop(".");
  return !head.empty() && is_digit(head.back());
}

// The length of the number that starts the text; 0 if there is none.
std::size_t number_length(std::string_view text) {
  std::string_view rest = text;
  take_sign(rest);
  if (consume_nocase(rest, "nan") || consume_nocase(rest, "infinity") ||
      consume_nocase(rest, "inf")) {
    return rest.empty() || !is_word(rest.front()) ? text.size() - rest.size() : 0;
  }
  const std::string_view digits = rest;
  if (!take_digits(rest) && !starts_with_fraction(rest)) return 0;
  const std::size_t after_whole_part = rest.size();
  if (starts_with_fraction(rest) && consume(rest, ".")) take_digits(rest);
  take_exponent(rest, digits.substr(0, digits.size() - rest.size()));
  if (starts_with_fraction(rest) || number_goes_on(rest, rest.size() == after_whole_part)) return 0;
  // A unit may follow, as in 12ms.
  const std::string_view unit(rest.begin(), std::ranges::find_if_not(rest, is_word));
  return std::ranges::any_of(unit, is_digit) ? 0 : text.size() - rest.size();
}

struct NumberToken {
  std::string_view before;
  std::string_view number;  // empty at the end of the line
};

NumberToken next_number(std::string_view line, std::size_t& offset) {
  const std::size_t start = offset;
  for (; offset < line.size(); ++offset) {
    if (offset > 0 && (is_word(line[offset - 1]) || line[offset - 1] == '.')) continue;
    const std::string_view head = line.substr(0, offset);
    std::string_view number = line.substr(offset, number_length(line.substr(offset)));
    if (number.empty() || ends_in_exponent_mark(head)) continue;
    offset += number.size();
    // After a decimal comma, leading zeros count: 1,05 is not 1,005.
    if (head.size() > 1 && head.back() == ',' && is_digit(head[head.size() - 2])) {
      while (number.size() > 1 && number[0] == '0' && is_digit(number[1])) number.remove_prefix(1);
    }
    return {line.substr(start, offset - number.size() - start), number};
  }
  return {line.substr(start), {}};
}

// Where the exponent of a number such as 0.15+100 starts; npos for any other number.
std::size_t letterless_exponent(std::string_view number) {
  const std::size_t sign = number.find_first_of("+-", 1);
  return sign != std::string_view::npos && is_digit(number[sign - 1]) ? sign
                                                                      : std::string_view::npos;
}

std::string in_c_spelling(std::string_view number) {
  std::string result(number);
  for (char& c : result) c = c == ' ' ? '+' : contains("dDqQ", c) ? 'e' : c;
  if (const std::size_t at = letterless_exponent(number); at != std::string_view::npos) {
    result.insert(at, 1, 'e');
  }
  return result;
}

// 0.5-100 could as well be a range or two columns, and any absolute bound would let all of those
// pass as nearly 0. An exponent's letter on the other side settles it.
bool may_be_two_numbers(std::string_view number, std::string_view other) {
  return letterless_exponent(number) != std::string_view::npos &&
         other.find_first_of("eEdDqQ") == std::string_view::npos;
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

std::optional<BadNumber> check_number(std::string_view expected, std::string_view actual,
                                      Tolerance tolerance) {
  if (expected == actual) return std::nullopt;
  if (may_be_two_numbers(expected, actual) || may_be_two_numbers(actual, expected)) {
    tolerance.abs = 0;
  }
  const std::string left = in_c_spelling(expected);
  const std::string right = in_c_spelling(actual);
  const long double wanted = std::strtold(left.c_str(), nullptr);
  const long double seen = std::strtold(right.c_str(), nullptr);
  if (tolerance.allows(wanted, seen) || canonical_number(left) == canonical_number(right))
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
