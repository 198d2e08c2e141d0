#include "model/old_records.hpp"

#include "model/fields.hpp"

namespace assay {
namespace {

using nlohmann::json;

// From each field's place in the record to its key.
template <typename Value>
void take_fields(const json& old, Settings& settings,
                 std::initializer_list<std::pair<const char*, const char*>> fields) {
  for (const auto& [place, key] : fields) {
    const json::json_pointer pointer(place);
    if (old.contains(pointer) && !old.at(pointer).is_null())
      settings.values.insert_or_assign(key, old.at(pointer).get<Value>());
  }
}

void upgrade_settings(const json& old, Settings& settings) {
  take_fields<std::string>(old, settings,
                           {{"/format", "format"},
                            {"/input", "stdin"},
                            {"/cwd", "cwd"},
                            {"/exits/line", "exit-line"},
                            {"/skip", "skip"},
                            {"/list/bin", "bin"},
                            {"/list/coffee", "coffee-dir"},
                            {"/board/results_dir", "results-dir"},
                            {"/script/log_dir", "log-dir"}});
  take_fields<CommandLine>(old, settings,
                           {{"/command", "command"},
                            {"/skip_unless", "skip-unless"},
                            {"/fixture/setup", "setup"},
                            {"/fixture/teardown", "teardown"},
                            {"/board/command", "board-command"}});
  take_fields<Texts>(old, settings,
                     {{"/references", "reference"},
                      {"/path", "path"},
                      {"/first_on_path", "first on PATH"},
                      {"/tags", "tags"},
                      {"/variants", "variants"},
                      {"/locks", "locks"},
                      {"/fixture/path", "suite's path"},
                      {"/board/ports", "ports"},
                      {"/board/usb_ids", "usb-ids"},
                      {"/script/lib_path", "lib-path"},
                      {"/script/writable", "allow-write"}});
  take_fields<OutputReferences>(old, settings, {{"/outputs", "outputs"}});
  take_fields<EnvChanges>(old, settings, {{"/env", "env"}, {"/fixture/env", "suite's env"}});
  take_fields<double>(old, settings,
                      {{"/timeout", "timeout"},
                       {"/fixture/setup_timeout", "setup-timeout"},
                       {"/fixture/teardown_timeout", "teardown-timeout"},
                       {"/board/patience", "board-patience"},
                       {"/board/quiet", "quiet-time"}});
  take_fields<std::uint64_t>(old, settings,
                             {{"/max_output", "max-output"},
                              {"/retries", "retries"},
                              {"/board/count", "board-count"},
                              {"/board/baud", "baud"}});
  take_fields<bool>(old, settings,
                    {{"/rules/exact_line_ends", "line-ends"},
                     {"/rules/regex", "match"},
                     {"/rules/loose_spaces", "whitespace"},
                     {"/ignore", "ignore"},
                     {"/isolate", "isolate"},
                     {"/piped", "capture"},
                     {"/terminal", "terminal"},
                     {"/merge", "merge"},
                     {"/serial", "serial"},
                     {"/board/host_expect", "host-expect"},
                     {"/board/show_pass", "show-pass"},
                     {"/board/hide_fail", "hide-fail"},
                     {"/script/log_passes", "log-passes"}});
  take_fields<std::vector<ScrubRule>>(old, settings, {{"/rules/scrub", "scrub"}});
  take_fields<Tolerance>(old, settings, {{"/rules/tolerance", "tolerance"}});
  take_fields<int>(old, settings, {{"/exits/skip", "skip-exit"}});
  take_fields<NamedNumbers>(old, settings, {{"/board/pace", "pace"}});
  take_fields<NamedTexts>(old, settings, {{"/script/values", "set"}});
  if (old.contains("exits") && !old["exits"].value("code", json()).is_null())
    settings.values["exit"] = old["exits"].get<ExpectedExit>();
}

void upgrade_id(const std::string& text, Test& test) {
  // A file's own name may hold colons.
  const bool is_path = !test.entry && (test.path == text || test.path.ends_with("/" + text));
  test.id = is_path ? TestId(text) : id_from_text(text, test.settings->suite);
  if (!test.entry) return;
  const auto entry = std::make_shared<ContainerEntry>(*test.entry);
  entry->short_name = entry->name.substr(0, entry->name.rfind('-'));
  test.entry = entry;
}

}  // namespace

void upgrade_test(const json& record, Test& test) {
  if (record.at("id").is_string()) upgrade_id(record["id"], test);
  if (record.contains("settings") && record["settings"].contains("rules"))
    upgrade_settings(record["settings"], own_settings(test));
}

}  // namespace assay
