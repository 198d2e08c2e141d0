#include "store/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "model/wire.hpp"
#include "store/rows.hpp"
#include "store/schema.hpp"
#include "store/state_folder.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

const std::string run_columns =
    "id, runs.started, runs.seconds, revision, edited, command, state, unaffected";
const std::string cost_columns = "cpu_seconds, peak_kib, peak_is_bound";
const std::string result_columns =
    "results.status, results.started, results.seconds, checks, detail, node, " + cost_columns;
const std::string planned_results =
    "plans, json_each(plans.tests) AS planned "
    "LEFT JOIN results ON results.run = plans.run AND results.test = planned.value";

Database existing_history(const std::string& state_folder) {
  if (!exists(history_file(state_folder))) {
    throw Error(
        fmt::format("no run is stored in {}; use `assay run` first", shown_path(state_folder)));
  }
  return open_history(state_folder);
}

std::uint64_t as_limit(std::size_t most) { return std::min<std::uint64_t>(most, INT64_MAX); }

}  // namespace

History::History(std::string state_folder, std::string root)
    : state_folder_(std::move(state_folder)),
      root_(std::move(root)),
      database_(existing_history(state_folder_)) {}

Result History::result_in(std::string_view bytes) const {
  return decode(bytes, [&](const std::string& then, const std::string& test) {
    const auto has_test = [&](std::string_view root) {
      return !test.starts_with('/') && exists(join(root, test));
    };
    if (file_name(state_folder_) == default_state_folder) {
      std::string beside(folder_of(state_folder_));
      if (beside == then || beside == root_ || has_test(beside)) return beside;
    }
    if (root_.empty()) return then;
    const bool holds_state = is_within(state_folder_, root_);
    if (is_within(root_, then)) return holds_state && has_test(root_) ? root_ : then;
    const bool moved = has_test(root_) && (holds_state || !exists(then));
    return moved || (holds_state && !is_within(then, root_)) ? root_ : then;
  });
}

std::vector<Test> History::tests_in(SqlStatement& query) const {
  std::vector<Test> tests;
  while (query.step()) tests.push_back(result_in(query.text(0)).test);
  return tests;
}

RunInfo History::info_in(const SqlStatement& row) const {
  RunInfo info{row.number(0),
               row.number<std::int64_t>(1),
               row.real(2),
               {std::string(row.text(3)), row.number<bool>(4)},
               std::string(row.text(5)),
               row.number<RunState>(6)};
  if (row.number<std::int64_t>(7) >= 0) info.unaffected = row.number(7);
  if (info.state == RunState::running && !is_running(state_folder_, info.number))
    info.state = RunState::incomplete;
  return info;
}

std::vector<RunInfo> History::runs(std::size_t most) {
  SqlStatement query =
      database_.prepare("SELECT " + run_columns + " FROM runs ORDER BY id DESC LIMIT ?");
  std::vector<RunInfo> found;
  for (query.with(as_limit(most)); query.step();) found.push_back(info_in(query));
  return found;
}

std::optional<RunInfo> History::run(std::uint64_t number) {
  SqlStatement query = database_.prepare("SELECT " + run_columns + " FROM runs WHERE id = ?");
  return query.with(number).step() ? std::optional(info_in(query)) : std::nullopt;
}

RunInfo History::run_called(std::string_view name) {
  std::string_view rest = name;
  const bool from_last = consume_nocase(rest, "last");
  const auto number = !from_last || consume(rest, "~") ? consume_number(rest) : 0;
  if (number && rest.empty() && from_last) {
    const std::vector<RunInfo> latest = runs(as_limit(*number) + 1);
    if (*number < latest.size()) return latest.back();
  } else if (const auto found = number && rest.empty() ? run(*number) : std::nullopt) {
    return *found;
  } else {
    constexpr std::size_t shortest_hash = 4;
    for (const RunInfo& info : runs()) {
      const std::string& revision = info.revision.name;
      const bool shortened = name.size() >= shortest_hash && !revision.starts_with('r');
      if (!name.empty() && (shortened ? revision.starts_with(lower(name)) : revision == name))
        return info;
    }
  }
  throw Error(fmt::format(R"(no run "{}" is stored in {}; `assay history` lists those that are)",
                          name, shown_path(state_folder_)));
}

void History::for_each_result(std::uint64_t run, const std::function<void(Result)>& visit) {
  SqlStatement query =
      database_.prepare("SELECT " + result_columns + ", identity FROM " + planned_results +
                        " LEFT JOIN tests ON tests.id = planned.value WHERE plans.run = ?");
  for (query.with(run); query.step();) {
    if (const std::string_view detail = query.text(4); is_whole_result(detail)) {
      visit(result_in(detail));
      continue;
    }
    Result result = result_in(query.text(9));
    result.verdict.outcome = verdict_in(query, 0).outcome;
    if (!is_judged(result.verdict.outcome.status)) result.verdict.recordings.clear();
    visit(std::move(result));
  }
}

RunResults History::load(const RunInfo& info) {
  RunResults run{info};
  SqlStatement plan = database_.prepare("SELECT shard FROM plans WHERE run = ? AND shard NOT NULL");
  for (plan.with(info.number); plan.step();) run.shard = decode_shard(plan.text(0));
  std::map<std::string, std::shared_ptr<const Settings>> by_suite;
  for_each_result(info.number, [&](Result result) {
    std::shared_ptr<const Settings>& own = result.test.settings;
    if (result.verdict.outcome.status != Status::fail)
      own = by_suite.try_emplace(own->suite, own).first->second;
    run.add(std::move(result));
  });
  return run;
}

Tally History::tally(std::uint64_t run) {
  SqlStatement query =
      database_.prepare("SELECT status FROM " + planned_results + " WHERE plans.run = ?");
  Tally tally;
  for (query.with(run); query.step();) {
    const auto status = query.number<Status>(0);
    tally.add(name_of(status).empty() ? Status::not_run : status);
  }
  return tally;
}

std::vector<Test> History::tests_from(std::string_view prefix) {
  SqlStatement query = database_.prepare(
      "SELECT identity FROM tests WHERE name BETWEEN ? AND ? ORDER BY name, variant");
  const std::string last = std::string(prefix) + "\xFF\xFF";
  return tests_in(query.with(prefix, last));
}

std::vector<Past> History::pasts_of(std::span<const Test> tests) {
  return pasts_in(database_, tests);
}

std::vector<bool> History::left_undone(std::span<const Test> tests) {
  SqlStatement query = database_.prepare(
      "SELECT name, variant FROM tests LEFT JOIN results ON run = last_run AND test = id "
      "WHERE coalesce(results.status, ?1) = ?1");
  std::set<std::pair<std::string, std::string>> undone;
  for (query.with(Status::not_run); query.step();) undone.emplace(query.text(0), query.text(1));
  std::vector<bool> marks;
  for (const Test& test : tests) marks.push_back(undone.contains({test.id.text(), test.variant}));
  return marks;
}

void History::for_each_test(const std::function<void(Result)>& visit) {
  for (SqlStatement query = database_.prepare("SELECT identity, status FROM tests");
       query.step();) {
    Result result = result_in(query.text(0));
    result.verdict.outcome.status = query.number<Status>(1);
    visit(std::move(result));
  }
}

std::vector<Test> History::failing_tests() {
  SqlStatement query =
      database_.prepare("SELECT identity FROM tests WHERE status = ? ORDER BY name, variant");
  return tests_in(query.with(Status::fail));
}

std::map<std::string, Status> History::tests_not_passing() {
  SqlStatement query =
      database_.prepare("SELECT name, variant, status FROM tests WHERE status NOT IN (?, ?)");
  std::map<std::string, Status> statuses;
  for (query.with(Status::pass, Status::not_run); query.step();) {
    const Test test{.id = TestId(std::string(query.text(0))),
                    .variant = std::string(query.text(1))};
    statuses.emplace(label(test), query.number<Status>(2));
  }
  return statuses;
}

void History::mark_failing(const std::set<std::string>& labels) {
  SqlStatement mark = database_.prepare(
      "UPDATE tests SET status = ?1, failing_since = last_run "
      "WHERE name = ?2 AND variant = ?3 AND status != ?1");
  const std::vector<Test> tests = tests_from("");
  database_.transact([&] {
    for (const Test& test : tests) {
      if (labels.contains(label(test)))
        mark.with(Status::fail, test.id.text(), test.variant).step();
    }
  });
}

std::vector<PastResult> History::results_of(const Test& test, std::size_t most) {
  SqlStatement query =
      database_.prepare("SELECT " + run_columns + ", " + result_columns +
                        " FROM runs CROSS JOIN results ON run = id AND "
                        "test = (SELECT id FROM tests WHERE name = ? AND variant = ?) "
                        "ORDER BY id DESC LIMIT ?");
  std::vector<PastResult> results;
  const std::string name = test.id.text();
  for (query.with(name, test.variant, as_limit(most)); query.step();)
    results.push_back({info_in(query), verdict_in(query, 8).outcome});
  return results;
}

Recent History::recent(std::span<const Test> tests, std::uint64_t last, std::size_t most,
                       std::size_t reach) {
  Recent found{.marks = decltype(Recent::marks)(tests.size())};
  std::unordered_map<std::uint64_t, std::size_t> wanting;  // from a test's row to its index
  const std::vector<TestRow> rows = rows_of(database_, tests);
  for (std::size_t i = 0; i < rows.size(); ++i) wanting[rows[i].id] = i;
  SqlStatement query = database_.prepare("SELECT test, status, seconds, " + cost_columns +
                                         " FROM results WHERE run = ?");
  for (const RunInfo& run : runs()) {
    if (wanting.empty() || found.runs.size() == reach) break;
    if (run.number > last) continue;
    for (query.with(run.number); query.step();) {
      const auto test = wanting.find(query.number(0));
      if (test == wanting.end()) continue;
      std::vector<Recent::Mark>& marks = found.marks[test->second];
      marks.push_back(
          {found.runs.size(), query.number<Status>(1), query.real(2), cost_in(query, 3)});
      if (marks.size() == most) wanting.erase(test);
    }
    found.runs.push_back(run);
  }
  return found;
}

std::vector<Test> History::unsteady_tests(std::size_t runs) {
  SqlStatement query = database_.prepare(
      "SELECT identity FROM tests WHERE id IN (SELECT test FROM results WHERE status IN (?, ?, ?) "
      "AND run IN (SELECT id FROM runs ORDER BY id DESC LIMIT ?)) ORDER BY name, variant");
  return tests_in(query.with(Status::fail, Status::ignored, Status::flaky, as_limit(runs)));
}

std::string History::last_good_daily() {
  SqlStatement query =
      database_.prepare("SELECT revision FROM dailies WHERE passed ORDER BY id DESC");
  return query.step() ? std::string(query.text(0)) : "";
}

void History::add_daily(std::int64_t started, const std::string& revision, bool passed) {
  database_.prepare("INSERT INTO dailies (started, revision, passed) VALUES (?, ?, ?)")
      .with(started, revision, passed)
      .step();
}

}  // namespace assay
