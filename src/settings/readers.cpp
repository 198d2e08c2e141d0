#include "settings/readers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "match/regex.hpp"
#include "model/placeholders.hpp"
#include "settings/flag_values.hpp"
#include "settings/toml_value.hpp"

namespace assay {
namespace {

double read_amount(const TomlValue& value, std::string_view wanted) {
  const double amount = value.node().is_number() ? value.node().value_or(-1.0) : -1.0;
  if (!std::isfinite(amount) || amount < 0) value.must_be(wanted);
  return amount;
}

std::int64_t read_whole(const TomlValue& value, std::int64_t least, std::int64_t most,
                        std::string_view wanted) {
  const std::int64_t number = value.node().value_exact<std::int64_t>().value_or(-1);
  if (number < least || number > most) value.must_be(wanted);
  return number;
}

void check_placeholders(std::string_view text, const TomlValue& value) {
  expand(text, [&](std::string_view name) {
    if (std::ranges::count(placeholder_names, name) == 0) {
      value.fail(fmt::format(
          "unknown placeholder {{{0}}}; the nearest known one is {{{1}}}, and {{{{{0}}}}} is the "
          "text itself",
          name, nearest(name, placeholder_names).word));
    }
    return std::string();
  });
}

}  // namespace

std::string read_template(const TomlValue& value) {
  std::string text = value.string();
  check_placeholders(text, value);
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

double read_seconds(const TomlValue& value) { return read_amount(value, "a number of seconds"); }

std::uint64_t read_bytes(const TomlValue& value) {
  return read_whole(value, 1, INT64_MAX, "a number of bytes");
}

std::uint64_t read_count(const TomlValue& value) {
  return read_whole(value, 1, INT32_MAX, "a whole number from 1 up");
}

std::uint64_t read_retries(const TomlValue& value) {
  return read_whole(value, 0, most_retries,
                    fmt::format("a whole number from 0 to {}", most_retries));
}

int read_exit_code(const TomlValue& value) {
  return static_cast<int>(read_whole(value, 0, 255, "an exit code from 0 to 255"));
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

CommandLine read_plain_command(const TomlValue& value) {
  if (!value.node().is_string() && !value.node().is_array())
    value.must_be("a string or a list of strings");
  CommandLine line{read_list<read_string>(value), value.node().is_string()};
  if (line.empty() || trim(line.words.front()).empty())
    value.fail(fmt::format(R"("{}" is empty)", value.key()));
  return line;
}

CommandLine read_build(const TomlValue& value) {
  return value.node().is_boolean() ? CommandLine{.shell = value.boolean()} : read_command(value);
}

CommandLine read_command(const TomlValue& value) {
  CommandLine line = read_plain_command(value);
  line.words = read_list<read_template>(value);
  return line;
}

Tolerance read_tolerance(const TomlValue& value) {
  static constexpr std::array<std::string_view, 2> keys{"abs", "rel"};
  if (!value.node().is_table())
    return {read_amount(value, R"(a number from 0 up, or a table of "abs" and "rel")")};
  Tolerance tolerance;
  for (const TomlValue& member : value.members(keys)) {
    (member.key() == "abs" ? tolerance.abs : tolerance.rel) =
        read_amount(member, "a number from 0 up");
  }
  return tolerance;
}

ExpectedExit read_expected_exit(const TomlValue& value) {
  if (!value.node().is_string()) return {read_exit_code(value)};
  if (!equal_nocase(value.string(), "any")) value.must_be(R"(an exit code, or "any")");
  return {.any = true};
}

std::string read_exit_line(const TomlValue& value) {
  std::string line = value.string();
  if (!line.empty() && !contains(line, "{code}")) value.must_be("a line that holds {code}");
  return line;
}

std::string read_reason(const TomlValue& value) {
  if (value.node().is_boolean()) return value.boolean() ? "no reason given" : "";
  return value.string();
}

OutputReferences read_outputs(const TomlValue& value) {
  OutputReferences outputs;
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

EnvChanges read_variable(const TomlValue& member) {
  const std::string name(member.key());
  if (name.empty() || contains(name, '='))
    member.fail(fmt::format(R"("{}" cannot be the name of a variable)", name));
  if (member.node().is_string()) return {{name, read_template(member)}};
  if (member.node().value_exact<bool>() != false) member.must_be("a string, or false to unset it");
  return {{name, std::nullopt}};
}

void for_each_item(const TomlValue& list, const std::function<void(const TomlValue&)>& visit) {
  for (const TomlValue& item : list.items()) visit(item);
}

bool read_choice(const TomlValue& value, std::string_view first, std::string_view second) {
  const std::string choice = lower(value.string());
  if (choice != first && choice != second)
    value.must_be(fmt::format(R"("{}" or "{}")", first, second));
  return choice == second;
}

Texts read_wrapper(const TomlValue& value) {
  Texts words = read_list<read_template>(value);
  if (value.node().is_string()) value.blame_for([&] { words = plain_words_of(words.front()); });
  return words;
}

std::string read_sanitizers(const TomlValue& value) {
  std::string choice = lower(value.string());
  if (choice != "show" && choice != "fail" && choice != "ignore")
    value.must_be(R"("show", "fail" or "ignore")");
  return choice;
}

std::string read_when(const TomlValue& value) try {
  return parse_when(value.string());
} catch (const Error&) {
  value.must_be(R"("auto", "always" or "never")");
}

}  // namespace assay
