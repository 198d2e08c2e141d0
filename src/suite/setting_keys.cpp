#include "suite/setting_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/registry.hpp"
#include "model/placeholders.hpp"

namespace assay {
namespace {

using Setter = std::function<void(Settings&)>;

std::string read_template(const TomlValue& value) {
  std::string text = value.string();
  expand(text, [&](std::string_view name) {
    if (std::ranges::count(placeholder_names, name) == 0) {
      value.fail(fmt::format(
          "unknown placeholder {{{0}}}; the nearest known one is {{{1}}}, and {{{{{0}}}}} is the "
          "text itself",
          name, nearest(name, placeholder_names).word));
    }
    return std::string();
  });
  return text;
}

std::string read_reference(const TomlValue& value) {
  std::string text = read_template(value);
  if (contains(text, "{tmp}") || contains(text, "{suite_tmp}")) {
    value.fail("a reference cannot be in a scratch folder, which starts empty");
  }
  return text;
}

std::string read_string(const TomlValue& value) { return value.string(); }
bool read_boolean(const TomlValue& value) { return value.boolean(); }

std::string read_variant(const TomlValue& value) {
  std::string name = value.string();
  if (std::string problem = variant_name_problem(name); !problem.empty()) value.fail(problem);
  return name;
}

std::string read_format(const TomlValue& value) {
  return std::string(format_named(value.string()).name());
}

template <auto Read>
auto read_list(const TomlValue& value) {
  std::vector<decltype(Read(value))> list;
  for (const TomlValue& item : value.items()) list.push_back(Read(item));
  return list;
}

double read_seconds(const TomlValue& value) {
  const double seconds = value.node().is_number() ? value.node().value_or(-1.0) : -1.0;
  if (!std::isfinite(seconds) || seconds < 0) value.must_be("a number of seconds");
  return seconds;
}

std::uint64_t read_bytes(const TomlValue& value) {
  const std::int64_t bytes = value.node().value_exact<std::int64_t>().value_or(0);
  if (bytes <= 0) value.must_be("a number of bytes");
  return bytes;
}

ScrubRule read_scrub_rule(const TomlValue& value) {
  static constexpr std::array<std::string_view, 2> keys{"pattern", "with"};
  const std::vector<TomlValue> members = value.members(keys);
  if (members.size() != keys.size()) value.fail(R"(a scrub rule needs both "pattern" and "with")");
  ScrubRule rule;
  for (const TomlValue& member : members) {
    if (member.key() == "pattern") {
      rule.pattern = member.string();
      member.blame_for([&] { const Regex checked(rule.pattern); });
    } else {
      rule.with = member.string();
      if (contains(rule.with, '\n')) member.must_be("one line");
    }
  }
  return rule;
}

template <auto Member, auto Read>
Setter plain_key(const TomlValue& value) {
  return [read = Read(value)](Settings& settings) { settings.*Member = read; };
}

Setter command_key(const TomlValue& value) {
  const bool shell = value.node().is_string();
  if (!shell && !value.node().is_array()) value.must_be("a string or a list of strings");
  const std::vector<std::string> words = read_list<read_template>(value);
  if (words.empty() || trim(words.front()).empty()) value.fail(R"("command" is empty)");
  return [words, shell](Settings& settings) {
    settings.command = words;
    settings.shell = shell;
  };
}

// The only key that adds to the weaker layers, and does not replace them.
Setter env_key(const TomlValue& value) {
  EnvChanges changes;
  for (const TomlValue& member : value.members()) {
    if (member.key().empty() || contains(member.key(), '=')) {
      member.fail(fmt::format(R"("{}" cannot be the name of a variable)", member.key()));
    }
    std::optional<std::string>& change = changes[std::string(member.key())];
    if (member.node().is_string()) {
      change = read_template(member);
    } else if (member.node().value_exact<bool>() != false) {
      member.must_be("a string, or false to unset it");
    }
  }
  return [changes](Settings& settings) {
    for (const auto& [name, text] : changes) settings.env[name] = text;
  };
}

Setter line_ends_key(const TomlValue& value) {
  const std::string choice = lower(value.string());
  if (choice != "any" && choice != "exact") value.must_be(R"("any" or "exact")");
  return [exact = choice == "exact"](Settings& settings) { settings.text.exact_line_ends = exact; };
}

Setter match_key(const TomlValue& value) {
  if (lower(value.string()) != "exact") value.must_be(R"("exact")");
  return [](Settings& /*settings*/) {};
}

Setter scrub_key(const TomlValue& value) {
  return [rules = read_list<read_scrub_rule>(value)](Settings& settings) {
    settings.text.scrub = rules;
  };
}

// For a key of one format, whose settings have a struct of their own.
template <auto Group, auto Member, auto Read>
Setter group_key(const TomlValue& value) {
  return [read = Read(value)](Settings& settings) { (settings.*Group).*Member = read; };
}

Setter set_key(const TomlValue& value) {
  std::map<std::string, std::string> values;
  for (const TomlValue& member : value.members()) values[lower(member.key())] = member.string();
  return [values](Settings& settings) {
    for (const auto& [name, text] : values) settings.script.values[name] = text;
  };
}

struct SettingKey {
  std::string_view name;
  Setter (*read)(const TomlValue&);
};

constexpr auto setting_table = std::to_array<SettingKey>({
    {"command", command_key},
    {"cwd", plain_key<&Settings::cwd, read_template>},
    {"env", env_key},
    {"format", plain_key<&Settings::format, read_format>},
    {"lib-path", group_key<&Settings::script, &ScriptSettings::lib_path, read_list<read_template>>},
    {"line-ends", line_ends_key},
    {"locks", plain_key<&Settings::locks, read_list<read_string>>},
    {"log-dir", group_key<&Settings::script, &ScriptSettings::log_dir, read_template>},
    {"log-passes", group_key<&Settings::script, &ScriptSettings::log_passes, read_boolean>},
    {"match", match_key},
    {"max-output", plain_key<&Settings::max_output, read_bytes>},
    {"merge", plain_key<&Settings::merge, read_boolean>},
    {"path", plain_key<&Settings::path, read_list<read_template>>},
    {"reference", plain_key<&Settings::reference, read_reference>},
    {"scrub", scrub_key},
    {"serial", plain_key<&Settings::serial, read_boolean>},
    {"set", set_key},
    {"stdin", plain_key<&Settings::input, read_template>},
    {"tags", plain_key<&Settings::tags, read_list<read_string>>},
    {"timeout", plain_key<&Settings::timeout, read_seconds>},
    {"variants", plain_key<&Settings::variants, read_list<read_variant>>},
});

}  // namespace

std::vector<std::string_view> setting_keys() {
  std::vector<std::string_view> names;
  names.reserve(setting_table.size());
  for (const SettingKey& key : setting_table) names.push_back(key.name);
  return names;
}

void read_setting(const TomlValue& value, Layer& layer) {
  const auto* key = std::ranges::find(setting_table, value.key(), &SettingKey::name);
  value.blame_for([&] { layer.push_back(key->read(value)); });
}

}  // namespace assay
