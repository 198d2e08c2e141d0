#include "store/recorder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/wire.hpp"
#include "store/schema.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// A result is stored at once, unless so many are coming that writing often would slow the tests.
constexpr std::chrono::milliseconds short_wait(20);
constexpr std::chrono::milliseconds long_wait(200);
constexpr std::size_t many_results = 10;

bool has_kind(const Error& error, StoreError::Kind kind) {
  const auto* stored = dynamic_cast<const StoreError*>(&error);
  return stored != nullptr && stored->kind() == kind;
}

}  // namespace

Recorder::Recorder(std::string state_folder, const Retention& retention, const RunResults& run,
                   std::function<Revision()> revision, Warn warn)
    : state_folder_(std::move(state_folder)),
      retention_(retention),
      tests_(run.tests),
      shard_(run.shard ? encode(*run.shard) : ""),
      pasts_(tests_.size()),
      warn_(std::move(warn)),
      info_(run.info) {
  std::uint64_t last_number = 0;
  try {
    last_number = read_pasts();
  } catch (const Error& error) {
    database_.reset();
    problem_ = trouble(error);
    // A lock may be gone, and a new file made, by the time that there are results.
    stores_ = has_kind(error, StoreError::Kind::busy) || has_kind(error, StoreError::Kind::damaged);
    if (stores_) warn_(std::exchange(problem_, {}));
  }
  folder_.emplace(state_folder_, last_number, std::min(retention.outputs, retention.runs));
  if (stores_) problem_ = folder_->warning();
  stores_ = problem_.empty();
  if (!stores_) warn_(std::exchange(problem_, {}) + "; this run will not be stored");
  info_.number = stores_ ? folder_->number() : 0;
  writer_ = std::jthread([this, find = std::move(revision)] { serve(find); });
}

Recorder::~Recorder() {
  if (writer_.joinable()) finish(RunState::incomplete, 0);
}

// Returns the number of the last run.
std::uint64_t Recorder::read_pasts() {
  make_untracked_folder(state_folder_);
  Database& database = database_.emplace(open_history(state_folder_));
  pasts_ = pasts_in(database, tests_);
  return database.number("SELECT max(id) FROM runs");
}

std::string Recorder::trouble(const Error& error) try {
  if (!has_kind(error, StoreError::Kind::damaged)) return error.what();
  return fmt::format("{}; it is kept as {}, and a new history starts", error.what(),
                     shown_path(set_history_aside(state_folder_)));
} catch (const Error& other) {
  return fmt::format("{}; {}", error.what(), other.what());
}

void Recorder::on(const Event& event) {
  const auto add = [&](std::size_t index, const Verdict& verdict) {
    const Outcome& outcome = verdict.outcome;
    Pending result{index,
                   outcome.status,
                   outcome.cost,
                   outcome.message == accepted_message,
                   outcome.started,
                   outcome.seconds,
                   outcome.checks.total,
                   outcome.node,
                   verdict.recordings,
                   detail_of(tests_[index], verdict)};
    const std::scoped_lock lock(mutex_);
    pending_.push_back(std::move(result));
  };
  if (!stores_) return;
  if (const auto* finished = std::get_if<TestFinished>(&event)) {
    add(finished->index, finished->verdict);
  } else if (const auto* accepted = std::get_if<TestAccepted>(&event)) {
    add(accepted->index, accepted->verdict);
  } else if (const auto* ended = std::get_if<AttemptEnded>(&event)) {
    if (ended->verdict.outcome.status == Status::fail) add(ended->index, ended->verdict);
  }
}

void Recorder::serve(const std::function<Revision()>& revision) {
  const Revision found = revision();
  std::unique_lock lock(mutex_);
  info_.revision = found;
  std::deque<Pending> results;
  auto wait = short_wait;
  for (bool last = !stores_, given_up = false; !last;) {
    last = ended_.wait_for(lock, wait, [&] { return info_.state != RunState::running; });
    wait = pending_.size() < many_results ? short_wait : long_wait;
    if (results.empty()) results.swap(pending_);
    std::ranges::move(std::exchange(pending_, {}), std::back_inserter(results));
    const RunInfo info = info_;
    lock.unlock();
    try {
      if (!given_up && (last || ids_.empty() || !results.empty())) {
        write(results, info);
        problem_.clear();
      }
      results.clear();
    } catch (const Error& error) {
      given_up = !has_kind(error, StoreError::Kind::busy);
      database_.reset();
      problem_ = trouble(error);
    }
    lock.lock();
  }
}

void Recorder::write(const std::deque<Pending>& results, const RunInfo& info) {
  if (!database_) database_.emplace(open_history(state_folder_));
  Database& database = *database_;
  std::vector<std::uint64_t> new_ids;
  database.transact([&] {
    if (ids_.empty()) {
      database
          .prepare(
              "INSERT INTO runs (id, started, revision, edited, command, unaffected) VALUES (?, ?, "
              "?, ?, ?, ?)")
          .with(info.number, info.started, info.revision.name, info.revision.edited, info.command,
                info.unaffected.value_or(-1))
          .step();
      write_plan(new_ids);
      prune();
    }
    SqlStatement add =
        database.prepare("REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    SqlStatement sum_up = database.prepare(
        "UPDATE tests SET status = ?, failing_since = ?, seconds = ?, good_revision = ?, "
        "usual_kib = ?, identity = coalesce(?, identity) WHERE id = ?");
    for (const Pending& result : results) {
      const std::uint64_t id = (ids_.empty() ? new_ids : ids_)[result.index];
      const Outcome outcome{.status = result.status,
                            .message = std::string(result.was_accepted ? accepted_message : ""),
                            .seconds = result.seconds,
                            .cost = result.cost};
      add.with(info.number, id, result.status, result.started, result.seconds, result.checks,
               Blob{result.detail}, result.node, double{outcome.cost.cpu_seconds},
               outcome.cost.peak_kib, outcome.cost.peak_is_bound)
          .step();
      if (!is_judged(outcome.status)) continue;
      const Past past = past_after(pasts_[result.index], outcome, info);
      const Test& test = tests_[result.index];
      const std::string identity = test.as_case ? "" : encode_identity(test, result.recordings);
      sum_up
          .with(past.status, past.failing_since, past.seconds, past.good_revision, past.peak_kib,
                Blob{identity}, id)
          .step();
    }
    database.prepare("UPDATE runs SET seconds = ?, state = ? WHERE id = ?")
        .with(info.seconds, info.state, info.number)
        .step();
  });
  if (ids_.empty()) ids_ = std::move(new_ids);
}

void Recorder::write_plan(std::vector<std::uint64_t>& ids) {
  Database& database = *database_;
  SqlStatement claim = database.prepare(
      "UPDATE tests SET last_run = max(last_run, ?), identity = coalesce(?, identity) WHERE id = "
      "?");
  SqlStatement add =
      database.prepare("INSERT INTO tests (name, variant, last_run, identity) VALUES (?, ?, ?, ?)");
  TestRows rows(database);
  const std::uint64_t run = folder_->number();
  for (const Test& test : tests_) {
    // Since the start, another run may have added the test, or pruned it.
    std::uint64_t id = rows.find(test).id;
    if (id != 0) {
      // A case has no recordings, so its identity need not wait for a batch's many results.
      const std::string identity = test.as_case ? encode_identity(test, {}) : "";
      claim.with(run, Blob{identity}, id).step();
    } else {
      const std::string identity = encode_identity(test, {});
      add.with(test.id.text(), test.variant, run, Blob{identity}).step();
      id = database.inserted_id();
    }
    ids.push_back(id);
  }
  const std::string plan = fmt::format("[{}]", fmt::join(ids, ","));
  database.prepare("INSERT INTO plans VALUES (?, ?, ?)").with(run, plan, Blob{shard_}).step();
}

void Recorder::prune() {
  Database& database = *database_;
  SqlStatement old = database.prepare(
      "SELECT id FROM (SELECT id FROM runs ORDER BY id DESC LIMIT -1 OFFSET ?) ORDER BY id");
  std::vector<std::uint64_t> numbers;
  for (old.with(retention_.runs); old.step();) numbers.push_back(old.number(0));
  for (const std::uint64_t number : numbers) {
    if (is_running(state_folder_, number)) return;
    // A failure is remembered for --failed, however long ago it was.
    database
        .prepare(
            "DELETE FROM tests WHERE last_run = ?1 AND status != ?2 AND id IN (SELECT value "
            "FROM plans, json_each(plans.tests) WHERE run = ?1)")
        .with(number, Status::fail)
        .step();
    for (const char* sql : {"DELETE FROM results WHERE run = ?", "DELETE FROM plans WHERE run = ?",
                            "DELETE FROM runs WHERE id = ?"}) {
      database.prepare(sql).with(number).step();
    }
  }
}

RunInfo Recorder::finish(RunState state, double seconds) {
  {
    const std::scoped_lock lock(mutex_);
    info_.state = state;
    info_.seconds = seconds;
  }
  ended_.notify_one();
  writer_.join();
  if (!problem_.empty()) {
    warn_(problem_ + "; this run could not be stored");
    info_.number = 0;
  }
  return info_;
}

}  // namespace assay
