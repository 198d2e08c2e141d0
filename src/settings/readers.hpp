// Reads and checks the kinds of value that keys have in TOML. Each blames the value's place.
#pragma once

#include <functional>
#include "model/settings.hpp"

namespace assay {

class TomlValue;

std::string read_string(const TomlValue& value);
bool read_boolean(const TomlValue& value);
double read_seconds(const TomlValue& value);
std::uint64_t read_bytes(const TomlValue& value);
std::uint64_t read_count(const TomlValue& value);
std::uint64_t read_retries(const TomlValue& value);
int read_exit_code(const TomlValue& value);
ExpectedExit read_expected_exit(const TomlValue& value);
std::string read_exit_line(const TomlValue& value);
std::string read_reason(const TomlValue& value);  // empty for `false`
std::string read_template(const TomlValue& value);
std::string read_reference(const TomlValue& value);
OutputReferences read_outputs(const TomlValue& value);
EnvChanges read_variable(const TomlValue& member);
CommandLine read_command(const TomlValue& value);
CommandLine read_plain_command(const TomlValue& value);  // without placeholders
// `true` gives a script without words, and `false` an empty list.
CommandLine read_build(const TomlValue& value);
ScrubRule read_scrub_rule(const TomlValue& value);
Tolerance read_tolerance(const TomlValue& value);

Texts read_wrapper(const TomlValue& value);  // a list of words, or one text that holds them
std::string read_sanitizers(const TomlValue& value);
std::string read_when(const TomlValue& value);

// Whether it is the second of the two words, in any letter case.
bool read_choice(const TomlValue& value, std::string_view first, std::string_view second);
inline bool read_capture(const TomlValue& value) { return read_choice(value, "file", "pipe"); }
inline bool read_line_ends(const TomlValue& value) { return read_choice(value, "any", "exact"); }
inline bool read_match(const TomlValue& value) { return read_choice(value, "exact", "regex"); }
inline bool read_whitespace(const TomlValue& value) {
  return read_choice(value, "exact", "amount");
}

void for_each_item(const TomlValue& list, const std::function<void(const TomlValue&)>& visit);

template <auto Read>
auto read_list(const TomlValue& value) {
  std::vector<decltype(Read(value))> list;
  for_each_item(value, [&](const TomlValue& item) { list.push_back(Read(item)); });
  return list;
}

}  // namespace assay
