#include "suite/comment_settings.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "formats/registry.hpp"
#include "settings/toml_value.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::size_t comment_lines = 50;
constexpr std::size_t comment_bytes = 8 * kibibyte;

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

Layer parse_comment_settings(std::string_view head, const std::string& name) {
  const TomlFile source{name, split_lines(without_bom(head), comment_lines)};
  Layer layer;
  for (std::size_t i = 0; i < source.lines.size(); ++i) {
    const std::string_view line = source.lines[i];
    const std::string_view setting = setting_in(line);
    if (setting.empty()) continue;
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

void lay_comment_settings(Test& test) {
  // A file that cannot be read fails when it is run.
  const Fd file(open(test.path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  std::array<char, comment_bytes> block;
  std::string_view head(block.data(),
                        std::max<ssize_t>(pread(file.get(), block.data(), block.size(), 0), 0));
  if (head.size() == block.size()) head = head.substr(0, head.rfind('\n') + 1);
  if (contains(head, '\0') || !contains(lower(head), "assay:")) return;
  Settings& settings = own_settings(test);
  try {
    for (const Setting& setting : parse_comment_settings(head, shown_path(test.path))) {
      if (!settings.origins[setting.key].beats_comments) lay(setting, settings);
    }
  } catch (const Error& error) {
    settings.problem = error.diagnostic();
  }
}

}  // namespace assay
