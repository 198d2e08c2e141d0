#include "report/json.hpp"

#include <fmt/format.h>

#include <cmath>

#include "sys/clock.hpp"

namespace assay {
namespace {

double rounded_seconds(double seconds) { return std::round(seconds * 1e6) / 1e6; }

Json number_or_null(std::uint64_t number) { return number == 0 ? Json() : Json(number); }

// Of an Outcome or a Part.
template <typename Ended>
void add_ending(Json& entry, const Ended& ended) {
  entry["status"] = name_of(ended.status);
  entry["cause"] = text_or_null(name_of(ended.cause));
  entry["message"] = ended.message;
  entry["seconds"] = rounded_seconds(ended.seconds);
}

void add_particulars(Json& entry, const Particulars& particulars) {
  for (const AttemptSpan& attempt : particulars.attempts) {
    entry["attempt_times"].push_back({{"status", name_of(attempt.status)},
                                      {"started", rounded_seconds(attempt.started)},
                                      {"seconds", rounded_seconds(attempt.seconds)},
                                      {"node", text_or_null(attempt.node)}});
  }
  if (!particulars.group.empty())
    entry["group"] = {{"id", particulars.group}, {"title", particulars.group_title}};
  if (particulars.sanitizer_reports != 0)
    entry["sanitizer_reports"] = particulars.sanitizer_reports;
}

void add_cost(Json& entry, const Cost& cost) {
  if (cost.has_cpu()) entry["cpu_seconds"] = rounded_seconds(cost.cpu_seconds);
  if (cost.peak_kib != 0)
    entry[cost.peak_is_bound ? "peak_bytes_at_most" : "peak_bytes"] = cost.peak_kib * kibibyte;
}

void add_outcome(Json& entry, const Outcome& outcome) {
  add_ending(entry, outcome);
  Json& checks = entry["checks"];
  checks["total"] = outcome.checks.total;
  checks["failed"] = outcome.checks.failed;
  checks["skipped"] = outcome.checks.skipped;
  checks["todo"] = outcome.checks.todo;
  checks["todo_passed"] = outcome.checks.todo_passed;
  for (const Part& part : outcome.parts) {
    Json member{{"name", part.name}};
    add_ending(member, part);
    entry["parts"].push_back(std::move(member));
  }
  entry["started"] = rounded_seconds(outcome.started);
  entry["node"] = text_or_null(outcome.node);
  entry["attempts"] = outcome.attempts;
  entry["change"] = text_or_null(name_of(outcome.trend.change));
  if (outcome.trend.since != 0) entry["failing_since"] = outcome.trend.since;
  if (outcome.trend.usual != 0) entry["usual_seconds"] = rounded_seconds(outcome.trend.usual);
  if (outcome.trend.usual_kib != 0) entry["usual_peak_bytes"] = outcome.trend.usual_kib * kibibyte;
  add_cost(entry, outcome.cost);
  add_particulars(entry, *outcome.particulars);
}

}  // namespace

std::string dumped(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

std::string json_document(const Json& head, std::string_view key, std::size_t count,
                          const std::function<Json(std::size_t)>& item) {
  std::string text = "{\"schema\":1,";
  for (const auto& member : head.items())
    text += fmt::format("\n\"{}\":{},", member.key(), dumped(member.value()));
  text += fmt::format("\n\"{}\":[", key);
  for (std::size_t i = 0; i < count; ++i)
    text.append(i == 0 ? "\n" : ",\n").append(dumped(item(i)));
  return text + "\n]}\n";
}

Json json_of(const Test& test) {
  Json entry;
  entry["id"] = test.id.text();
  entry["format"] = test.format;
  entry["variant"] = text_or_null(test.variant);
  entry["suite"] = text_or_null(test.settings->suite);
  return entry;
}

Json json_of(const Outcome& outcome) {
  Json entry;
  add_outcome(entry, outcome);
  return entry;
}

Json json_of(const Test& test, const Outcome& outcome) {
  Json entry = json_of(test);
  add_outcome(entry, outcome);
  return entry;
}

Json summary_json(const Tally& tally, const RunInfo& run) {
  Json summary{{"total", tally.total()},         {"passed", tally[Status::pass]},
               {"failed", tally[Status::fail]},  {"known_bugs", tally[Status::known_bug]},
               {"skipped", tally[Status::skip]}, {"ignored", tally[Status::ignored]},
               {"flaky", tally[Status::flaky]},  {"not_run", tally[Status::not_run]}};
  if (run.unaffected) summary["unaffected"] = *run.unaffected;
  return summary;
}

Json json_of(const RunInfo& run) {
  return {{"number", number_or_null(run.number)},
          {"started", utc_time(run.started)},
          {"seconds", rounded_seconds(run.seconds)},
          {"revision", text_or_null(run.revision.name)},
          {"edited", run.revision.edited},
          {"command", run.command},
          {"state", name_of(run.state)}};
}

}  // namespace assay
