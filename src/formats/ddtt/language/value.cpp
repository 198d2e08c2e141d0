#include "formats/ddtt/language/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "model/text.hpp"

namespace assay::ddtt {
namespace {

constexpr std::array<std::string_view, 4> type_names = {"STRING", "NUM", "ALNUM", "ALPHA"};

// True if it was a minus.
bool consume_sign(std::string_view& text) {
  const bool minus = text.starts_with('-');
  if (minus || text.starts_with('+')) text.remove_prefix(1);
  return minus;
}

std::string_view consume_digits(std::string_view& text) {
  const std::string_view digits =
      text.substr(0, std::ranges::find_if_not(text, is_digit) - text.begin());
  text.remove_prefix(digits.size());
  return digits;
}

template <typename Number, typename... Base>
std::optional<Number> read_whole(std::string_view text, Base... base) {
  Number number{};
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number, base...);
  return error == std::errc() && end == last ? std::optional(number) : std::nullopt;
}

std::optional<Integer> plain_integer(std::string_view text) {
  const bool negative = consume_sign(text);
  const bool hex = text.size() > 2 && text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
  const auto magnitude =
      hex ? read_whole<std::uint64_t>(text.substr(2), 16) : read_whole<std::uint64_t>(text);
  if (!magnitude) return std::nullopt;
  return Integer{negative && *magnitude != 0, *magnitude};
}

// The one form of a number: its digits have no zero at either end, and zero has none at all.
struct Decimal {
  bool negative = false;
  std::string digits;
  std::int64_t exponent = 0;

  bool operator==(const Decimal&) const = default;
};

std::optional<Decimal> decimal_of(std::string_view text) {
  Decimal number;
  if (const auto integer = plain_integer(text)) {
    number = {integer->negative, std::to_string(integer->magnitude)};
  } else {
    number.negative = consume_sign(text);
    number.digits = consume_digits(text);
    const std::string_view fraction = consume(text, ".") ? consume_digits(text) : "";
    number.digits += fraction;
    number.exponent = -std::ssize(fraction);
    if (consume_nocase(text, "e")) {
      const bool negative = consume_sign(text);
      const auto power = read_whole<int>(consume_digits(text));
      if (!power) return std::nullopt;
      number.exponent += negative ? -*power : *power;
    }
    if (number.digits.empty() || !text.empty()) return std::nullopt;
  }
  number.digits.erase(0, number.digits.find_first_not_of('0'));
  for (; number.digits.ends_with('0'); number.digits.pop_back()) ++number.exponent;
  return number.digits.empty() ? Decimal{} : number;
}

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  for (std::size_t i = 0; i < type_names.size(); ++i) {
    if (equal_nocase(name, type_names[i])) return static_cast<Type>(i);
  }
  return std::nullopt;
}

std::string_view name_of(Type type) { return type_names.at(static_cast<std::size_t>(type)); }

std::string unknown_type(std::string_view name) {
  return fmt::format(R"(unknown type "{}": use NUM, STRING, ALPHA or ALNUM)", clip(name, 80));
}

bool is_of_type(std::string_view value, Type type) {
  if (type == Type::string) return true;
  if (type == Type::num) return plain_integer(value) || decimal_of(value);
  return !value.empty() && std::ranges::all_of(value, [type](char c) {
    return is_letter(c) || (type == Type::alnum && is_digit(c));
  });
}

bool same_value(std::string_view a, std::string_view b, Type type) {
  if (a == b) return true;
  if (type != Type::num) return false;
  const auto number = decimal_of(a);
  return number && number == decimal_of(b);
}

std::optional<Integer> integer_of(std::string_view value) {
  if (const auto integer = plain_integer(value)) return integer;
  auto number = decimal_of(value);
  if (!number || number->exponent < 0 || number->exponent > 20) return std::nullopt;
  number->digits.append(number->exponent, '0');
  return plain_integer((number->negative ? "-0" : "0") + number->digits);
}

template <typename Real>
std::optional<Real> real_of(std::string_view value) {
  const bool negative = consume_sign(value);
  if (value.starts_with('-') || value.starts_with('+')) return std::nullopt;
  const auto integer = plain_integer(value);
  const auto real = integer ? static_cast<Real>(integer->magnitude) : read_whole<Real>(value);
  return real && negative ? -*real : real;
}
template std::optional<float> real_of(std::string_view);
template std::optional<double> real_of(std::string_view);

std::optional<std::uint64_t> count_in(std::string_view value) {
  const auto integer = integer_of(value);
  return integer && !integer->negative ? std::optional(integer->magnitude) : std::nullopt;
}

std::optional<double> seconds_in(std::string_view value) {
  const auto seconds = real_of<double>(value);
  return seconds && *seconds >= 0 && *seconds <= 1e9 ? seconds : std::nullopt;
}

std::string in_base_of(std::string_view model, std::string_view value) {
  const auto is_hex = [](std::string_view text) {
    return text.find_first_of("xX") != std::string_view::npos;
  };
  const auto number = integer_of(value);
  if (!number || !is_of_type(model, Type::num) || is_hex(model) == is_hex(value)) return {};
  const std::string_view sign = number->negative ? "-" : "";
  if (!is_hex(model)) return fmt::format("{}{}", sign, number->magnitude);
  return model.find_first_of("ABCDEF") != std::string_view::npos
             ? fmt::format("{}0x{:X}", sign, number->magnitude)
             : fmt::format("{}0x{:x}", sign, number->magnitude);
}

void append_shown(std::string& text, std::string_view value) {
  constexpr std::size_t longest = 300;
  const auto plain = [](char c) { return is_word(c) || contains("+-./:", c); };
  if (!value.empty() && value.size() <= longest && std::ranges::all_of(value, plain)) {
    text += value;
  } else {
    text.append(1, '"').append(clip(value, longest)).append(1, '"');
  }
}

std::string shown_value(std::string_view value) {
  std::string text;
  append_shown(text, value);
  return text;
}

}  // namespace assay::ddtt
