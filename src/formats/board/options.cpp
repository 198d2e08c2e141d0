#include "formats/board/options.hpp"

#include <fmt/format.h>

#include "sys/path.hpp"

namespace assay::board {
namespace {

struct JsonOption {
  std::string_view suite_key;
  std::string_view case_key;
  std::string_view setting;
  void (*read)(const JsonValue& value, Settings& settings);

  std::string_view key(OptionsOf owner) const {
    return owner == OptionsOf::suite ? suite_key : case_key;
  }
};

template <auto... Path>
void read_flag(const JsonValue& value, Settings& settings) {
  (settings.*....*Path) = value.boolean();
}

void read_timeout(const JsonValue& value, Settings& settings) {
  settings.timeout = value.seconds();
}

void read_skip(const JsonValue& value, Settings& settings) {
  settings.skip = value.boolean() ? R"(its JSON says "skip")" : "";
}

void read_results_dir(const JsonValue& value, Settings& settings) {
  if (!value.string().empty()) settings.board.results_dir = absolute_path(value.string());
}

constexpr auto json_options = std::to_array<JsonOption>({
    {"timeout", "timeout", "timeout", read_timeout},
    {"enable-host-expect", "exp-host", "host-expect",
     read_flag<&Settings::board, &BoardSettings::host_expect>},
    {"show-pass-results", "show-pass", "show-pass",
     read_flag<&Settings::board, &BoardSettings::show_pass>},
    {"hide-fail-results", "hide-fail", "hide-fail",
     read_flag<&Settings::board, &BoardSettings::hide_fail>},
    {"results-dir", "", "results-dir", read_results_dir},
    {"", "regex", "match", read_flag<&Settings::rules, &MatchRules::regex>},
    {"", "ignore", "ignore", read_flag<&Settings::ignore>},
    {"", "skip", "skip", read_skip},
});

}  // namespace

bool read_option(const JsonValue& member, OptionsOf owner, Settings& settings) {
  for (const JsonOption& option : json_options) {
    if (member.key().empty() || option.key(owner) != member.key()) continue;
    option.read(member, settings);
    const Diagnostic place = member.place();
    const std::string value = option.setting != "match" ? member.text()
                              : settings.rules.regex    ? R"("regex")"
                                                        : R"("exact")";
    settings.origins[std::string(option.setting)] = {
        value, fmt::format("{}:{}", place.file, place.line), true};
    return true;
  }
  return false;
}

void warn_of_option(const JsonValue& member, OptionsOf owner,
                    std::vector<std::string_view> other_keys, const Warn& warn) {
  for (const JsonOption& option : json_options) {
    if (!option.key(owner).empty()) other_keys.push_back(option.key(owner));
  }
  member.warn_of_unknown_key(other_keys, warn);
}

}  // namespace assay::board
