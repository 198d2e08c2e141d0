#include "suite/setting_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/registry.hpp"
#include "match/regex.hpp"
#include "model/placeholders.hpp"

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

}  // namespace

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

std::string read_variant_name(const TomlValue& value) {
  std::string name = value.string();
  if (std::string problem = variant_name_problem(name); !problem.empty()) value.fail(problem);
  return name;
}

std::string read_format(const TomlValue& value) {
  return std::string(format_named(value.string()).name());
}

double read_seconds(const TomlValue& value) { return read_amount(value, "a number of seconds"); }

std::uint64_t read_bytes(const TomlValue& value) {
  return read_whole(value, 1, INT64_MAX, "a number of bytes");
}

std::size_t read_count(const TomlValue& value) {
  return read_whole(value, 1, INT32_MAX, "a whole number from 1 up");
}

std::size_t read_retries(const TomlValue& value) {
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

Pace read_pace(const TomlValue& value) {
  static constexpr std::array<std::string_view, 2> keys{"bytes", "seconds"};
  Pace pace;
  for (const TomlValue& member : value.members(keys)) {
    if (member.key() == "bytes") {
      pace.bytes = read_bytes(member);
    } else {
      pace.seconds = read_seconds(member);
    }
  }
  return pace;
}

std::string read_usb_id(const TomlValue& value) {
  std::string id = lower(value.string());
  if (!Regex::of_python("[0-9a-f]{4}(:[0-9a-f]{4}(:[0-9]{1,2})?)?").matches_all(id)) {
    value.must_be(R"(VENDOR, VENDOR:PRODUCT or VENDOR:PRODUCT:INTERFACE, such as "2e8a:0005")");
  }
  return id;
}

bool read_choice(const TomlValue& value, std::string_view first, std::string_view second) {
  const std::string choice = lower(value.string());
  if (choice != first && choice != second)
    value.must_be(fmt::format(R"("{}" or "{}")", first, second));
  return choice == second;
}

}  // namespace assay
