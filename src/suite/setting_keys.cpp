#include "suite/setting_keys.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "suite/setting_values.hpp"

namespace assay {
namespace {

// `Path` leads from the settings to the member, through any structs on the way.
template <auto Read, auto... Path>
Setter key_for(const TomlValue& value) {
  return [read = Read(value)](Settings& settings) { (settings.*....*Path) = read; };
}

// These two take one member of their key's table, since they add to the weaker layers.
Setter env_member(const TomlValue& member) {
  const std::string name(member.key());
  if (name.empty() || contains(name, '='))
    member.fail(fmt::format(R"("{}" cannot be the name of a variable)", name));
  const bool unsets = !member.node().is_string();
  if (unsets && member.node().value_exact<bool>() != false)
    member.must_be("a string, or false to unset it");
  return [name, text = unsets ? std::nullopt : std::optional(read_template(member))](
             Settings& settings) { settings.env[name] = text; };
}

Setter set_member(const TomlValue& member) {
  return [name = lower(member.key()), text = member.string()](Settings& settings) {
    settings.script.values[name] = text;
  };
}

Setter exit_key(const TomlValue& value) {
  const bool any = value.node().is_string();
  if (any && !equal_nocase(value.string(), "any")) value.must_be(R"(an exit code, or "any")");
  return [any, code = any ? 0 : read_exit_code(value)](Settings& settings) {
    settings.exits.any = any;
    settings.exits.code = code;
  };
}

std::string read_exit_line(const TomlValue& value) {
  std::string line = value.string();
  if (!line.empty() && !contains(line, "{code}")) value.must_be("a line that holds {code}");
  return line;
}

bool read_capture(const TomlValue& value) { return read_choice(value, "file", "pipe"); }
bool read_line_ends(const TomlValue& value) { return read_choice(value, "any", "exact"); }
bool read_match(const TomlValue& value) { return read_choice(value, "exact", "regex"); }
bool read_whitespace(const TomlValue& value) { return read_choice(value, "exact", "amount"); }

std::string read_skip(const TomlValue& value) {
  if (value.node().is_boolean()) return value.boolean() ? "no reason given" : "";
  return value.string();
}

auto read_outputs(const TomlValue& value) {
  decltype(Settings::outputs) outputs;
  for (const TomlValue& member : value.members()) {
    const std::string name(member.key());
    // TOML reads result.wav as the key "wav" in a table "result".
    if (member.node().is_table()) member.fail("a file's name with a dot needs quotes around it");
    if (name.empty() || name == "output")
      member.fail(fmt::format(R"(a file cannot be called "{0}" here; write "./{0}")", name));
    check_placeholders(name, member);
    outputs[name] = read_list<read_reference>(member);
    if (outputs[name].empty()) member.fail(fmt::format(R"("{}" names no reference)", name));
  }
  return outputs;
}

struct SettingKey {
  std::string_view name;
  Setter (*read)(const TomlValue&);
  Scope scope = Scope::one_test;
  bool by_member = false;
};

using S = Settings;

constexpr auto setting_table = std::to_array<SettingKey>({
    {"baud", key_for<read_count, &S::board, &BoardSettings::baud>},
    {"bin", key_for<read_template, &S::list, &ListSettings::bin>},
    {"board-command", key_for<read_command, &S::board, &BoardSettings::command>},
    {"board-count", key_for<read_count, &S::board, &BoardSettings::count>},
    {"board-patience", key_for<read_seconds, &S::board, &BoardSettings::patience>},
    {"capture", key_for<read_capture, &S::piped>},
    {"coffee-dir", key_for<read_template, &S::list, &ListSettings::coffee>},
    {"command", key_for<read_command, &S::command>},
    {"cwd", key_for<read_template, &S::cwd>},
    {"env", env_member, Scope::one_test, true},
    {"exit", exit_key},
    {"exit-line", key_for<read_exit_line, &S::exits, &Exits::line>},
    {"format", key_for<read_format, &S::format>, Scope::some_tests},
    {"host-expect", key_for<read_boolean, &S::board, &BoardSettings::host_expect>},
    {"ignore", key_for<read_boolean, &S::ignore>},
    {"isolate", key_for<read_boolean, &S::isolate>},
    {"lib-path", key_for<read_list<read_template>, &S::script, &ScriptSettings::lib_path>},
    {"line-ends", key_for<read_line_ends, &S::rules, &MatchRules::exact_line_ends>},
    {"locks", key_for<read_list<read_string>, &S::locks>},
    {"log-dir", key_for<read_template, &S::script, &ScriptSettings::log_dir>},
    {"log-passes", key_for<read_boolean, &S::script, &ScriptSettings::log_passes>},
    {"match", key_for<read_match, &S::rules, &MatchRules::regex>},
    {"max-output", key_for<read_bytes, &S::max_output>},
    {"merge", key_for<read_boolean, &S::merge>},
    {"outputs", key_for<read_outputs, &S::outputs>},
    {"pace", key_for<read_pace, &S::board, &BoardSettings::pace>},
    {"path", key_for<read_list<read_template>, &S::path>},
    {"ports", key_for<read_list<read_string>, &S::board, &BoardSettings::ports>},
    {"quiet-time", key_for<read_seconds, &S::board, &BoardSettings::quiet>},
    {"reference", key_for<read_list<read_reference>, &S::references>},
    {"retries", key_for<read_retries, &S::retries>},
    {"scrub", key_for<read_list<read_scrub_rule>, &S::rules, &MatchRules::scrub>},
    {"serial", key_for<read_boolean, &S::serial>},
    {"set", set_member, Scope::one_test, true},
    {"setup", key_for<read_command, &S::fixture, &Fixture::setup>, Scope::suite},
    {"setup-timeout", key_for<read_seconds, &S::fixture, &Fixture::setup_timeout>, Scope::suite},
    {"skip", key_for<read_skip, &S::skip>},
    {"skip-exit", key_for<read_exit_code, &S::exits, &Exits::skip>},
    {"skip-unless", key_for<read_command, &S::skip_unless>},
    {"stdin", key_for<read_template, &S::input>},
    {"tags", key_for<read_list<read_string>, &S::tags>},
    {"teardown", key_for<read_command, &S::fixture, &Fixture::teardown>, Scope::suite},
    {"teardown-timeout", key_for<read_seconds, &S::fixture, &Fixture::teardown_timeout>,
     Scope::suite},
    {"terminal", key_for<read_boolean, &S::terminal>},
    {"timeout", key_for<read_seconds, &S::timeout>},
    {"tolerance", key_for<read_tolerance, &S::rules, &MatchRules::tolerance>},
    {"usb-ids", key_for<read_list<read_usb_id>, &S::board, &BoardSettings::usb_ids>},
    {"variants", key_for<read_list<read_variant_name>, &S::variants>, Scope::some_tests},
    {"whitespace", key_for<read_whitespace, &S::rules, &MatchRules::loose_spaces>},
});

}  // namespace

std::vector<std::string_view> setting_keys() {
  std::vector<std::string_view> names;
  names.reserve(setting_table.size());
  for (const SettingKey& key : setting_table) names.push_back(key.name);
  return names;
}

void read_setting(const TomlValue& value, Scope scope, Layer& layer) {
  const auto* key = std::ranges::find(setting_table, value.key(), &SettingKey::name);
  if (key->scope > scope) {
    value.fail(fmt::format(R"("{}" belongs {})", key->name,
                           key->scope == Scope::suite ? "to a whole [[suite]]" : "in assay.toml"));
  }
  for (const TomlValue& each : key->by_member ? value.members() : std::vector{value}) {
    std::string name(key->name);
    if (key->by_member) name += "." + (name == "set" ? lower(each.key()) : std::string(each.key()));
    const Origin origin{each.text(), fmt::format("{}:{}", each.place().file, each.place().line)};
    each.blame_for([&] { layer.push_back({name, origin, key->read(each)}); });
  }
}

}  // namespace assay
