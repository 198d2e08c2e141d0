#include "report/json_reader.hpp"

#include <fmt/format.h>

#include "report/json.hpp"
#include "sys/clock.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

std::string text_at(const Json& object, const char* key) {
  return object.contains(key) && !object[key].is_null() ? object[key].get<std::string>() : "";
}

template <typename Enum>
Enum named_at(const Json& object, const char* key, Enum last) {
  const std::string name = text_at(object, key);
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    if (name_of(static_cast<Enum>(value)) == name) return static_cast<Enum>(value);
  }
  throw Error(fmt::format(R"("{}" is no {})", clip(name, 50), key));
}

template <typename Ended>
void read_ending(const Json& entry, Ended& ended) {
  ended.status = named_at(entry, "status", Status::flaky);
  ended.cause = named_at(entry, "cause", Cause::sanitizer);
  ended.message = text_at(entry, "message");
  entry.at("seconds").get_to(ended.seconds);
}

std::uint32_t kibibytes_at(const Json& entry, const char* key) {
  return static_cast<std::uint32_t>(entry.value(key, std::uint64_t{0}) / kibibyte);
}

Cost cost_at(const Json& entry) {
  const bool is_bound = entry.contains("peak_bytes_at_most");
  return {entry.value("cpu_seconds", -1.0F),
          kibibytes_at(entry, is_bound ? "peak_bytes_at_most" : "peak_bytes"), is_bound};
}

void read_particulars(const Json& entry, Rare<Particulars>& particulars) {
  for (const Json& attempt : entry.value("attempt_times", Json::array())) {
    particulars.change().attempts.push_back({named_at(attempt, "status", Status::flaky),
                                             attempt.at("started"), attempt.at("seconds"),
                                             text_at(attempt, "node")});
  }
  if (entry.contains("group")) {
    particulars.change().group = text_at(entry["group"], "id");
    particulars.change().group_title = text_at(entry["group"], "title");
  }
  if (entry.contains("sanitizer_reports"))
    entry["sanitizer_reports"].get_to(particulars.change().sanitizer_reports);
}

Verdict verdict_at(const Json& entry) {
  Verdict verdict;
  Outcome& outcome = verdict.outcome;
  read_ending(entry, outcome);
  const Json& checks = entry.at("checks");
  outcome.checks = {checks.at("total"), checks.at("failed"), checks.at("skipped"),
                    checks.at("todo"), checks.at("todo_passed")};
  for (const Json& member : entry.value("parts", Json::array()))
    read_ending(member, outcome.parts.emplace_back(Part{text_at(member, "name")}));
  outcome.started = entry.value("started", 0.0);
  outcome.attempts = entry.value("attempts", std::size_t{1});
  outcome.trend = {named_at(entry, "change", Change::slower),
                   entry.value("failing_since", std::uint64_t{0}),
                   entry.value("usual_seconds", 0.0), kibibytes_at(entry, "usual_peak_bytes")};
  outcome.cost = cost_at(entry);
  read_particulars(entry, outcome.particulars);
  outcome.node = text_at(entry, "node");
  if (const std::string details = text_at(entry, "details"); !details.empty())
    verdict.differences.emplace_back(Excerpt{"details", details, details.size()});
  verdict.by_hand = text_at(entry, "by_hand");
  return verdict;
}

RunResults run_at(const Json& document, const std::string& root) {
  if (document.at("schema") != 1) throw Error("its schema is not 1");
  const Json& info = document.at("run");
  RunResults run{{.started = parse_utc_time(text_at(info, "started")),
                  .seconds = info.at("seconds"),
                  .revision = {text_at(info, "revision"), info.at("edited")},
                  .command = text_at(info, "command"),
                  .state = named_at(info, "state", RunState::incomplete)}};
  if (const auto unaffected = "/summary/unaffected"_json_pointer; document.contains(unaffected))
    run.info.unaffected = document[unaffected].get<std::size_t>();
  std::map<std::string, std::shared_ptr<const Settings>> by_suite;
  for (const Json& entry : document.at("tests")) {
    const std::string suite = text_at(entry, "suite");
    auto& settings = by_suite[suite];
    if (!settings) settings = std::make_shared<Settings>(Settings{.root = root, .suite = suite});
    const TestId id = id_from_text(entry.at("id").get<std::string>(), suite);
    Test test{id, absolute_path(id.file, root), entry.at("format"), text_at(entry, "variant"),
              settings};
    if (!id.name.empty())
      test.entry = std::make_shared<ContainerEntry>(ContainerEntry{test.path, id.name, 1});
    run.add({std::move(test), verdict_at(entry)});
  }
  if (document.contains("shard")) {
    const Json& shard = document["shard"];
    run.shard = Shard{shard.at("number"), shard.at("count"), shard.at("total"), shard.at("plan"),
                      shard.at("places")};
  }
  return run;
}

}  // namespace

RunResults read_run_json(const std::string& path, const std::string& root) {
  const std::string text = read_file(path);
  try {
    return run_at(Json::parse(text), root);
  } catch (const std::exception& error) {
    const std::string_view reason = error.what();
    throw Error(fmt::format("{}: not the --json of a run: {}", path,
                            clip(trim(reason.substr(reason.find(']') + 1)), 300)));
  }
}

}  // namespace assay
