#include "settings/toml_value.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

namespace assay {

toml::table TomlFile::parse(std::string_view text) const try {
  // toml++ limits the nesting of values, but would run out of stack on that of dotted keys.
  constexpr std::ptrdiff_t most_dots = 10'000;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (std::ranges::count(lines[i], '.') > most_dots)
      throw Error(name, i + 1, lines[i],
                  fmt::format("the line is over the limit of {} dots", most_dots));
  }
  return toml::parse(text);
} catch (const toml::parse_error& error) {
  throw Error(place_of(error.source(), std::string(error.description())));
}

Diagnostic TomlFile::place_of(const toml::source_region& region, std::string message) const {
  Diagnostic place{.file = name,
                   .line = region.begin.line,
                   .column = region.begin.column,
                   .length = 1,
                   .message = std::move(message)};
  if (place.line >= 1 && place.line <= lines.size())
    place.source = clip(chomp(lines[place.line - 1]), 300);
  if (region.end.line == region.begin.line && region.end.column > region.begin.column) {
    place.length = region.end.column - region.begin.column;
  }
  return place;
}

void TomlValue::fail(std::string message) const {
  throw Error(file_->place_of(node_->source(), std::move(message)));
}

void TomlValue::must_be(std::string_view wanted) const {
  std::ostringstream found;
  if (const auto* text = node_->as_string()) {
    found << '"' << clip(text->get(), 60) << '"';
  } else if (node_->is_value()) {
    node_->visit([&](const auto& value) { found << value; });
  } else {
    found << (node_->is_table() ? "a table" : "this list");
  }
  fail(fmt::format(R"("{}" must be {}, not {})", key_, wanted, found.str()));
}

void TomlValue::blame_for(const std::function<void()>& read) const {
  try {
    read();
  } catch (const Error& error) {
    if (!error.diagnostic().file.empty()) throw;
    fail(error.diagnostic().message);
  }
}

std::string TomlValue::text() const {
  std::vector<std::string> parts;
  if (node_->is_table()) {
    for (const TomlValue& member : members())
      parts.push_back(fmt::format("{} = {}", member.key(), member.text()));
    return fmt::format("{{ {} }}", fmt::join(parts, ", "));
  }
  if (node_->is_array()) {
    for (const TomlValue& item : items()) parts.push_back(item.text());
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }
  if (node_->is_floating_point()) return fmt::to_string(node_->value_or(0.0));
  std::ostringstream text;
  text << toml::toml_formatter(*node_, toml::format_flags::allow_unicode_strings);
  return text.str();
}

bool TomlValue::boolean() const {
  if (!node_->is_boolean()) must_be("true or false");
  return node_->as_boolean()->get();
}

std::string TomlValue::string() const {
  if (!node_->is_string()) must_be("a string");
  const std::string& text = node_->as_string()->get();
  if (contains(text, '\0')) must_be("a string without a NUL character");
  return text;
}

std::vector<TomlValue> TomlValue::items() const {
  if (!node_->is_array()) return {*this};
  std::vector<TomlValue> values;
  for (const toml::node& item : *node_->as_array()) values.emplace_back(*file_, item, key_);
  return values;
}

std::vector<TomlValue> TomlValue::members(std::span<const std::string_view> known) const {
  if (!node_->is_table()) must_be("a table");
  std::vector<TomlValue> values;
  for (const auto& [key, value] : *node_->as_table()) {
    if (!known.empty() && std::ranges::count(known, key.str()) == 0) {
      throw Error(file_->place_of(
          key.source(), fmt::format(R"(unknown key "{}"; the nearest known key is "{}")", key.str(),
                                    nearest(key.str(), known).word)));
    }
    values.emplace_back(*file_, value, key.str());
  }
  std::ranges::sort(values, [](const TomlValue& a, const TomlValue& b) {
    return a.node().source().begin < b.node().source().begin;
  });
  return values;
}

}  // namespace assay
