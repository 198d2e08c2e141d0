// Reads and checks the kinds of value that settings have. Each blames the value's place.
#pragma once

#include "model/settings.hpp"
#include "suite/toml_value.hpp"

namespace assay {

void check_placeholders(std::string_view text, const TomlValue& value);

std::string read_string(const TomlValue& value);
bool read_boolean(const TomlValue& value);
double read_seconds(const TomlValue& value);
std::uint64_t read_bytes(const TomlValue& value);
std::size_t read_count(const TomlValue& value);
std::size_t read_retries(const TomlValue& value);
int read_exit_code(const TomlValue& value);
std::string read_template(const TomlValue& value);
std::string read_reference(const TomlValue& value);
std::string read_variant_name(const TomlValue& value);
std::string read_format(const TomlValue& value);
std::string read_usb_id(const TomlValue& value);
CommandLine read_command(const TomlValue& value);
CommandLine read_plain_command(const TomlValue& value);  // without placeholders
ScrubRule read_scrub_rule(const TomlValue& value);
Tolerance read_tolerance(const TomlValue& value);
Pace read_pace(const TomlValue& value);

// Whether it is the second of the two words, in any letter case.
bool read_choice(const TomlValue& value, std::string_view first, std::string_view second);

template <auto Read>
auto read_list(const TomlValue& value) {
  std::vector<decltype(Read(value))> list;
  for (const TomlValue& item : value.items()) list.push_back(Read(item));
  return list;
}

}  // namespace assay
