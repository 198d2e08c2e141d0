// Every keyword's value is text. These are its four types, and its meaning as a number.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace assay::ddtt {

enum class Type { string, num, alnum, alpha };

std::optional<Type> type_named(std::string_view name);
std::string_view name_of(Type type);
std::string unknown_type(std::string_view name);

bool is_of_type(std::string_view value, Type type);

// Two values of the type NUM are compared exactly, as numbers; any others as text.
bool same_value(std::string_view a, std::string_view b, Type type);

struct Integer {
  bool negative = false;
  std::uint64_t magnitude = 0;

  std::uint64_t bits() const { return negative ? -magnitude : magnitude; }
};

// Nothing unless the value is a whole NUM of at most 64 bits.
std::optional<Integer> integer_of(std::string_view value);

// Nothing unless the value is a NUM, inf or nan that the type can hold.
template <typename Real>
std::optional<Real> real_of(std::string_view value);

// For a loop and a pause. Nothing if the value is not one.
std::optional<std::uint64_t> count_in(std::string_view value);
std::optional<double> seconds_in(std::string_view value);

// A whole number as it would be written in the base of `model`. Empty if it is so already, or if
// either is no whole number.
std::string in_base_of(std::string_view model, std::string_view value);

// In quotes unless it is a plain word, so that blanks and emptiness show.
std::string shown_value(std::string_view value);
void append_shown(std::string& text, std::string_view value);

}  // namespace assay::ddtt
