#include "formats/board/options.hpp"

#include <fmt/format.h>

#include "boards/keys.hpp"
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

template <const auto& Table, auto Member>
void read_flag(const JsonValue& value, Settings& settings) {
  (Table.*Member).set(settings, value.boolean());
}

void read_timeout(const JsonValue& value, Settings& settings) {
  core_keys.timeout.set(settings, value.seconds());
}

void read_skip(const JsonValue& value, Settings& settings) {
  core_keys.skip.set(settings, value.boolean() ? R"(its JSON says "skip")" : "");
}

void read_results_dir(const JsonValue& value, Settings& settings) {
  if (!value.string().empty()) board_keys.results_dir.set(settings, absolute_path(value.string()));
}

constexpr auto json_options = std::to_array<JsonOption>({
    {"timeout", "timeout", "timeout", read_timeout},
    {"enable-host-expect", "exp-host", "host-expect",
     read_flag<board_keys, &BoardKeys::host_expect>},
    {"show-pass-results", "show-pass", "show-pass", read_flag<board_keys, &BoardKeys::show_pass>},
    {"hide-fail-results", "hide-fail", "hide-fail", read_flag<board_keys, &BoardKeys::hide_fail>},
    {"results-dir", "", "results-dir", read_results_dir},
    {"", "regex", "match", read_flag<core_keys, &CoreKeys::regex>},
    {"", "ignore", "ignore", read_flag<core_keys, &CoreKeys::ignore>},
    {"", "skip", "skip", read_skip},
});

}  // namespace

bool read_option(const JsonValue& member, OptionsOf owner, Settings& settings) {
  for (const JsonOption& option : json_options) {
    if (member.key().empty() || option.key(owner) != member.key()) continue;
    option.read(member, settings);
    const Diagnostic place = member.place();
    const std::string value = option.setting != "match"      ? member.text()
                              : core_keys.regex.of(settings) ? R"("regex")"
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
