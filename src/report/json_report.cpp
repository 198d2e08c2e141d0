#include "report/json_report.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace assay {
namespace {

using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8 become U+FFFD.
std::string dumped(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

Json identity_of(const Test& test) {
  Json entry;
  entry["id"] = test.id;
  entry["format"] = test.format;
  entry["variant"] = text_or_null(test.variant);
  return entry;
}

// Of an Outcome or a Part.
template <typename Ended>
void add_ending(Json& entry, const Ended& ended) {
  entry["status"] = name_of(ended.status);
  entry["cause"] = text_or_null(name_of(ended.cause));
  entry["message"] = ended.message;
  entry["seconds"] = std::round(ended.seconds * 1e6) / 1e6;
}

// One item to a line, built one at a time so that a large run needs no large tree.
template <typename Item>
std::string document(std::string_view head, std::string_view key, std::size_t count, Item item) {
  std::string text = fmt::format("{{\"schema\":1,{}\n\"{}\":[", head, key);
  for (std::size_t i = 0; i < count; ++i)
    text.append(i == 0 ? "\n" : ",\n").append(dumped(item(i)));
  return text + "\n]}\n";
}

}  // namespace

std::string run_json(std::span<const Test> tests, std::span<const Outcome> outcomes) {
  const Tally tally = tally_of(outcomes);
  const Json summary{{"total", tally.total()},         {"passed", tally[Status::pass]},
                     {"failed", tally[Status::fail]},  {"known_bugs", tally[Status::known_bug]},
                     {"skipped", tally[Status::skip]}, {"ignored", tally[Status::ignored]},
                     {"flaky", tally[Status::flaky]},  {"not_run", tally[Status::not_run]}};
  const std::string head = fmt::format("\n\"summary\":{},", dumped(summary));
  return document(head, "tests", tests.size(), [&](std::size_t i) {
    const Outcome& outcome = outcomes[i];
    Json entry = identity_of(tests[i]);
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
    return entry;
  });
}

std::string list_json(std::span<const Test> tests) {
  return document("", "tests", tests.size(), [&](std::size_t i) {
    Json entry = identity_of(tests[i]);
    entry["suite"] = text_or_null(tests[i].settings->suite);
    entry["tags"] = tests[i].settings->tags;
    return entry;
  });
}

std::string orphans_json(std::span<const std::string> paths) {
  return document("", "orphans", paths.size(), [&](std::size_t i) { return Json(paths[i]); });
}

}  // namespace assay
