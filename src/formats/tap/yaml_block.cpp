#include "formats/tap/yaml_block.hpp"

#include <yaml.h>

#include <algorithm>

#include "model/text.hpp"

namespace assay::tap {
namespace {

constexpr int deepest_block = 200;

bool is_yaml(std::string_view text) {
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(text.data()),
                               text.size());
  yaml_event_type_t type = YAML_NO_EVENT;
  yaml_event_t event;
  for (int depth = 0; depth < deepest_block && type != YAML_STREAM_END_EVENT &&
                      yaml_parser_parse(&parser, &event) != 0;) {
    type = event.type;
    yaml_event_delete(&event);
    if (type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT) ++depth;
    if (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT) --depth;
  }
  yaml_parser_delete(&parser);
  return type == YAML_STREAM_END_EVENT;
}

// The place of the quote that closes the one at the start.
std::size_t closing_quote(std::string_view text) {
  std::size_t place = text.find('"', 1);
  while (place != std::string_view::npos && text[place - 1] == '\\' && place + 1 < text.size()) {
    place = text.find('"', place + 1);
  }
  return place;
}

// The place of the colon in "KEY: VALUE". A key is one word, or is in double quotes.
std::size_t key_colon(std::string_view line) {
  const auto colon_after = [&](std::size_t end) {
    const std::size_t place = line.find_first_not_of(" \t", end);
    return place != std::string_view::npos && line[place] == ':' ? place : std::string_view::npos;
  };
  if (line.starts_with('"') && closing_quote(line) != std::string_view::npos) {
    const std::size_t colon = colon_after(closing_quote(line) + 1);
    if (colon != std::string_view::npos) return colon;
  }
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  const std::size_t colon = colon_after(word.size());
  return colon != std::string_view::npos ? colon : word.rfind(':');
}

// Each function takes in one piece of YAMLish, and says whether it was well-formed.
class YamlishCheck {
 public:
  explicit YamlishCheck(std::string_view block) : lines_(split_lines(block)) {}

  bool document() {
    const std::string_view inline_value = trim(lines_[next_++].substr(3));
    return (inline_value.empty() ? collection(0) : scalar(inline_value)) && at_end();
  }

 private:
  bool at_end() const { return next_ == lines_.size(); }
  std::string_view text() const { return at_end() ? "" : trim(lines_[next_]); }
  std::size_t indent() const { return at_end() ? 0 : indent_of(chomp(lines_[next_])); }
  bool inside(std::size_t level) const { return !at_end() && indent() >= level; }

  static bool starts_key(std::string_view line) {
    return !line.empty() && (is_word(line.front()) || contains("'\"", line.front()));
  }

  bool scalar(std::string_view value) {
    if (value == "|" || value == ">") {
      const std::size_t level = indent();
      while (inside(level)) ++next_;
      return level > 0;
    }
    if (value.starts_with('\'')) return value.size() > 1 && value.ends_with('\'');
    return !value.starts_with('"') || closing_quote(value) == value.size() - 1;
  }

  bool collection(int depth) {
    if (depth > deepest_block) return false;
    if (text().starts_with('-')) return list(indent(), depth);
    return starts_key(text()) && mapping(text(), indent(), depth);
  }

  bool list(std::size_t level, int depth) {
    while (inside(level)) {
      std::string_view item = text();
      if (indent() > level || item.starts_with("---") || !consume(item, "-")) return false;
      const std::size_t gap = indent_of(item);
      item = trim_left(item);
      const std::size_t colon = key_colon(item);
      const bool keyed = gap > 0 && colon != std::string_view::npos &&
                         (colon + 1 == item.size() || is_space(item[colon + 1]));
      if (!keyed) ++next_;
      const bool well_formed = keyed          ? mapping(item, level + 1 + gap, depth)
                               : item.empty() ? collection(depth + 1)
                                              : scalar(item);
      if (!well_formed) return false;
    }
    return true;
  }

  bool mapping(std::string_view line, std::size_t level, int depth) {
    do {
      const std::size_t colon = key_colon(line);
      if (colon == 0 || colon == std::string_view::npos) return false;
      if (!scalar(trim(line.substr(0, colon)))) return false;
      if (at_end()) return false;
      ++next_;
      const std::string_view value = trim(line.substr(colon + 1));
      const bool nested = indent() > level || (text().starts_with('-') && text().size() > 1);
      if (value.empty() ? nested && !collection(depth + 1) : !scalar(value)) return false;
      line = text();
    } while (inside(level));
    return true;
  }

  std::vector<std::string_view> lines_;
  std::size_t next_ = 0;
};

}  // namespace

bool is_readable_block(std::string_view block) {
  return YamlishCheck(block).document() || is_yaml(block);
}

}  // namespace assay::tap
