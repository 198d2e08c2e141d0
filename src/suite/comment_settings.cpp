#include "suite/comment_settings.hpp"

#include <algorithm>

#include "formats/registry.hpp"
#include "formats/script.hpp"
#include "settings/toml_value.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::size_t comment_lines = 50;

// What follows `assay:` in a line that is all comment. Empty if there is none, or it is prose.
std::string_view setting_in(std::string_view line) {
  line = trim(line);
  const std::size_t marks = std::min(line.find_first_not_of("#/*;%!<-"), line.size());
  if (marks == 0 && !consume_nocase(line, "rem ") && !consume(line, "dnl ")) return {};
  line = trim(line.substr(marks));
  if (!consume_nocase(line, "assay:")) return {};
  for (const std::string_view close : {"*/", "-->"}) {
    if (line.ends_with(close)) line.remove_suffix(close.size());
  }
  line = trim(line);
  const std::string word = lower(line.substr(0, line.find_first_of(" \t:")));
  return contains(line, '=') || std::ranges::count(setting_keys(), word) != 0 ? line
                                                                              : std::string_view{};
}

}  // namespace

Layer parse_comment_settings(std::string_view head, const std::string& name, bool indented) {
  const TomlFile source{name, split_lines(without_bom(head), comment_lines)};
  Layer layer;
  for (std::size_t i = 0; i < source.lines.size(); ++i) {
    const std::string_view line = source.lines[i];
    const std::string_view setting = setting_in(line);
    if (setting.empty() || (!indented && indent_of(line) != 0)) continue;
    // Padded, so that an error has the line and column of the test's file.
    const std::string text =
        std::string(i, '\n').append(setting.data() - line.data(), ' ').append(setting);
    const toml::table table = source.parse(text);
    for (const TomlValue& member : TomlValue(source, table, "assay:").members(setting_keys())) {
      read_setting(member, Scope::one_test, layer);
    }
  }
  return layer;
}

bool may_hold_settings(std::string_view head) {
  return !contains(head, '\0') && contains(lower(head), "assay:");
}

void lay_comment_settings(Test& test) {
  const std::string head = test.fileless ? "" : read_head(test.path);
  if (!may_hold_settings(head)) return;
  Settings& settings = own_settings(test);
  try {
    for (const Setting& setting : parse_comment_settings(
             head, shown_path(test.path), format_named(test.format).facts.indented_comments)) {
      if (!settings.origins[setting.key].beats_comments) lay(setting, settings);
    }
  } catch (const Error& error) {
    settings.problem = error.diagnostic();
  }
}

}  // namespace assay
