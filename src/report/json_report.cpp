#include "report/json_report.hpp"

#include "report/json.hpp"
#include "report/result_view.hpp"
#include "settings/core_keys.hpp"
#include "sys/path.hpp"

namespace assay {

std::string run_json(const RunResults& run, bool details) {
  Json head{{"run", json_of(run.info)},
            {"summary", summary_json(tally_of(run.outcomes), run.info)}};
  if (const auto& shard = run.shard) {
    head["shard"] = {{"number", shard->number},
                     {"count", shard->count},
                     {"total", shard->total},
                     {"plan", shard->plan},
                     {"places", shard->places}};
  }
  return json_document(head, "tests", run.tests.size(), [&](std::size_t i) {
    Json entry = json_of(run.tests[i], run.outcomes[i]);
    if (details || (run.shard && run.details.contains(i))) {
      const Verdict verdict = run.verdict(i);
      entry["details"] = details_text(verdict);
      if (!verdict.by_hand.empty()) entry["by_hand"] = verdict.by_hand;
    }
    return entry;
  });
}

std::string list_json(std::span<const Test> tests) {
  return json_document({}, "tests", tests.size(), [&](std::size_t i) {
    Json entry = json_of(tests[i]);
    entry["tags"] = tags_of(tests[i]);
    return entry;
  });
}

std::string orphans_json(std::span<const std::string> paths, const std::string& root) {
  return json_document({}, "orphans", paths.size(),
                       [&](std::size_t i) { return Json(relative_path(paths[i], root)); });
}

std::string runs_json(std::span<const RunSummary> runs) {
  return json_document({}, "runs", runs.size(), [&](std::size_t i) {
    Json entry = json_of(runs[i].info);
    entry["summary"] = summary_json(runs[i].tally, runs[i].info);
    return entry;
  });
}

std::string histories_json(std::span<const TestHistory> histories) {
  return json_document({}, "tests", histories.size(), [&](std::size_t i) {
    Json entry = json_of(histories[i].test);
    const Flakiness evidence = flakiness_of(histories[i].results);
    entry["flaky"] = evidence.flaky();
    entry["mixed_runs"] = evidence.mixed;
    entry["flips"] = evidence.flips;
    Json& results = entry["results"] = Json::array();
    for (const PastResult& result : histories[i].results) {
      results.push_back(json_of(result.outcome));
      results.back()["run"] = json_of(result.run);
    }
    return entry;
  });
}

std::string comparison_json(const RunResults& before, const RunResults& after) {
  const std::vector<Pairing> pairings = pair_up(before, after);
  const auto side = [](const Outcome* outcome) {
    return outcome != nullptr ? json_of(*outcome) : Json();
  };
  const Json head{{"before", json_of(before.info)}, {"after", json_of(after.info)}};
  return json_document(head, "tests", pairings.size(), [&](std::size_t i) {
    Json entry = json_of(*pairings[i].test);
    entry["change"] = text_or_null(pairings[i].change);
    entry["before"] = side(pairings[i].before);
    entry["after"] = side(pairings[i].after);
    return entry;
  });
}

}  // namespace assay
