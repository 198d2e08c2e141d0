#include "boards/keys.hpp"

#include <algorithm>
#include <array>

#include "match/regex.hpp"
#include "settings/toml_value.hpp"
#include "sys/path.hpp"

namespace assay::board {

const BoardKeys board_keys;

NamedNumbers read_pace(const TomlValue& value) {
  static constexpr std::array<std::string_view, 2> names{"bytes", "seconds"};
  NamedNumbers pace;
  for (const TomlValue& member : value.members(names)) {
    pace[std::string(member.key())] =
        member.key() == "bytes" ? static_cast<double>(read_bytes(member)) : read_seconds(member);
  }
  return pace;
}

NamedNumbers parse_pace(const std::string& word) {
  const std::size_t comma = word.find(',');
  return {{"bytes", static_cast<double>(parse_count(word.substr(0, comma)))},
          {"seconds", parse_amount(word.substr(comma + 1), "BYTES,SECONDS")}};
}

Pace pace_of(const Settings& settings) {
  Pace pace;
  for (const auto& [name, number] : board_keys.pace.of(settings)) {
    if (name == "bytes") pace.bytes = static_cast<std::size_t>(std::clamp(number, 1.0, 1e9));
    if (name == "seconds") pace.seconds = number;
  }
  return pace;
}

std::string parse_port(const std::string& word) {
  return contains(word, "://") ? word : absolute_path(word);
}

std::string read_usb_id(const TomlValue& value) {
  std::string id = lower(value.string());
  if (!Regex::of_python("[0-9a-f]{4}(:[0-9a-f]{4}(:[0-9]{1,2})?)?").matches_all(id)) {
    value.must_be(R"(VENDOR, VENDOR:PRODUCT or VENDOR:PRODUCT:INTERFACE, such as "2e8a:0005")");
  }
  return id;
}

}  // namespace assay::board
