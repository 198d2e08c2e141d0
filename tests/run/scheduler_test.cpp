#include "run/scheduler.hpp"

#include <fmt/format.h>

#include <atomic>
#include <future>
#include <latch>

#include "settings/core_keys.hpp"
#include "support.hpp"
#include "sys/clock.hpp"

namespace assay {
namespace {

// Each test has a plan, with a letter for each attempt: p passes, f fails, t times out, s skips and
// b bails out.
class PlannedRun final : public Executor {
 public:
  explicit PlannedRun(std::vector<std::string> plans, std::uint64_t retries = 0)
      : tests(plans.size(), assay::Test{.settings = std::make_shared<Settings>()}),
        plans_(std::move(plans)),
        attempts_(plans_.size()) {
    for (assay::Test& test : tests) core_keys.retries.set(own_settings(test), retries);
  }

  std::vector<Status> run(const RunOptions& options) {
    EventStream events;
    events.subscribe([this](const Event& event) { note(event); });
    Scheduler scheduler(tests, *this, events, options, {});
    scheduler.run();
    looks = scheduler.run_again(second_look);
    events.drain();
    std::vector<Status> statuses;
    for (const auto& [index, verdict] : results) statuses.push_back(verdict.outcome.status);
    return statuses;
  }

  void begin_round(std::span<const std::size_t> indexes, std::size_t number) override {
    if (number == broken_round) throw Error("no board is left");
    rounds.push_back(fmt::to_string(fmt::join(indexes, "")));
  }

  Needs needs(std::size_t /*index*/) const override { return {{{cpu_resource, 1}}}; }

  Verdict execute(Placement placement, const std::stop_token& /*stop*/) override {
    if (during) during(placement.test);
    const char step = plans_[placement.test].at(attempts_[placement.test]++);
    if (step == 'p') return verdict_of(Status::pass);
    if (step == 's') return verdict_of(Status::skip);
    Verdict verdict = failure(step == 't' ? Cause::timeout : Cause::check, {step});
    verdict.stops_run = step == 'b';
    return verdict;
  }

  std::vector<assay::Test> tests;
  std::function<void(std::size_t)> during;
  std::size_t broken_round = 0;
  std::set<std::size_t> second_look;

  std::vector<std::string> rounds;
  std::multimap<std::size_t, Verdict> results;
  std::map<std::size_t, Verdict> looks;
  std::string story;  // a letter for each event

  const Outcome& outcome(std::size_t index) const { return results.find(index)->second.outcome; }

 private:
  void note(const Event& event) {
    if (!std::holds_alternative<Tick>(event)) story += "SAF"[event.index()];
    if (const auto* end = std::get_if<TestFinished>(&event))
      results.emplace(end->index, end->verdict);
  }

  std::vector<std::string> plans_;
  std::vector<std::size_t> attempts_;
};

TEST(Scheduler, RetriesOnlyFailuresAndOnlyUntilTheyPass) {
  PlannedRun run({"p", "fp", "ftf", "s", "ffp"}, 2);
  EXPECT_THAT(run.run({}),
              ElementsAre(Status::pass, Status::flaky, Status::fail, Status::skip, Status::flaky));
  EXPECT_THAT(run.rounds, ElementsAre("01234", "124", "24"));
  EXPECT_EQ(run.outcome(2).message, "f; attempt 2: t (3 of 3 attempts failed)");
  EXPECT_EQ(run.outcome(4).failed_attempts, 2U);
}

TEST(Scheduler, RunsTheLastRetryAlone) {
  PlannedRun run(std::vector<std::string>(6, "fp"), 1);
  std::atomic<int> running = 0;
  std::atomic<bool> crowded = false;
  run.during = [&](std::size_t /*index*/) {
    if (++running > 1 && run.rounds.size() == 2) crowded = true;
    sleep_seconds(0.002);
    --running;
  };
  EXPECT_EQ(run.run({.jobs = 6}), std::vector(6, Status::flaky));
  EXPECT_FALSE(crowded);
}

TEST(Scheduler, RunsEarlierStagesAgainButKeepsTheirResults) {
  PlannedRun run({"pp", "fp", "p"}, 1);
  for (std::size_t i = 0; i < 3; ++i) own_settings(run.tests[i]).stage = i;
  EXPECT_THAT(run.run({}), ElementsAre(Status::pass, Status::flaky, Status::pass));
  EXPECT_THAT(run.rounds, ElementsAre("012", "01"));
  EXPECT_EQ(run.story, "SFSASFSF");
}

TEST(Scheduler, FailsARetryWhoseEarlierStageNowFails) {
  PlannedRun run({"pf", "fp"}, 1);
  for (std::size_t i = 0; i < 2; ++i) own_settings(run.tests[i]).stage = i;
  EXPECT_THAT(run.run({}), ElementsAre(Status::pass, Status::fail));
}

TEST(Scheduler, FailsATestThatFailsAnyOfItsRepeats) {
  PlannedRun run({"ppp", "pfp"}, 5);
  EXPECT_THAT(run.run({.repeat = 3}), ElementsAre(Status::pass, Status::fail));
  EXPECT_EQ(run.outcome(1).message, "f (1 of 3 attempts failed)");
}

TEST(Scheduler, DoesNotPassATestWhoseRepeatsWereCutShort) {
  PlannedRun run({"pp"});
  run.broken_round = 2;
  EXPECT_THAT(run.run({.repeat = 2}), ElementsAre(Status::not_run));
  EXPECT_THAT(run.outcome(0).message, HasSubstr("1 of the 2 times asked for; no board is left"));
}

TEST(Scheduler, DoesNotPassATestThatSkippedOneOfItsRepeats) {
  PlannedRun run({"ps"});
  EXPECT_THAT(run.run({.repeat = 3}), ElementsAre(Status::not_run));
  EXPECT_THAT(run.outcome(0).message, HasSubstr("then it was skipped"));
}

TEST(Scheduler, NeverRetriesAfterABailOut) {
  PlannedRun run({"f", "b", "p"}, 3);
  EXPECT_THAT(run.run({}), ElementsAre(Status::fail, Status::fail, Status::not_run));
  EXPECT_EQ(run.outcome(2).message, "another test bailed out");
  EXPECT_EQ(run.rounds.size(), 1U);
}

TEST(Scheduler, FailsFastOnlyOnceNoRetryIsLeft) {
  PlannedRun run({"ff", "p", "f"}, 1);
  EXPECT_THAT(run.run({.fail_fast = true}), ElementsAre(Status::fail, Status::pass, Status::fail));
  EXPECT_EQ(run.outcome(2).attempts, 1U);
}

TEST(Scheduler, TakesASecondLookWithoutEventsEvenAfterItStopped) {
  PlannedRun run({"ft", "p"});
  run.second_look = {0};
  EXPECT_THAT(run.run({.fail_fast = true}), ElementsAre(Status::fail, Status::not_run));
  EXPECT_EQ(run.looks.at(0).outcome.cause, Cause::timeout);
  EXPECT_EQ(run.story, "SFF");
}

TEST(Scheduler, RunsFewerAtOnceInAShortageAndFailsNone) {
  PlannedRun run(std::vector<std::string>(40, "p"));
  std::atomic<int> running = 0;
  run.during = [&](std::size_t /*index*/) {
    const bool room = ++running <= 2;
    if (room) sleep_seconds(0.002);
    --running;
    if (!room) throw Shortage("no descriptors");
  };
  EXPECT_EQ(run.run({.jobs = 8}), std::vector(40, Status::pass));
}

TEST(Scheduler, FailsOnlyTheTestThatThrows) {
  PlannedRun run({"p", "p", "p"});
  run.during = [](std::size_t index) {
    if (index == 1) throw std::bad_alloc();
  };
  EXPECT_THAT(run.run({}), ElementsAre(Status::pass, Status::fail, Status::pass));
}

RC_GTEST_PROP(Scheduler, PassesOnlyATestThatNeverFailed, ()) {
  const std::size_t retries = number_below(3);
  const RunOptions options{.jobs = 1 + number_below(3), .repeat = 1 + number_below(2)};
  std::vector<std::string> plans(number_below(6));
  for (std::string& plan : plans)
    plan = {"pft"[number_below(3)], "pft"[number_below(3)], "pft"[number_below(3)]};
  const std::vector<Status> statuses = PlannedRun(plans, retries).run(options);
  RC_ASSERT(statuses.size() == plans.size());
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const bool passes = plans[i].starts_with(std::string(options.repeat, 'p'));
    const bool recovers = options.repeat == 1 && plans[i].find('p') <= retries;
    RC_ASSERT(statuses[i] == (passes ? Status::pass : recovers ? Status::flaky : Status::fail));
  }
}

TEST(EventStream, LetsOthersGoOnWhileOneListenerIsHeldUp) {
  std::latch released(1);
  std::latch all_seen(100);
  std::vector<std::size_t> late;
  EventStream events;
  events.subscribe([&](const Event& event) {
    released.wait();
    late.push_back(std::get<TestStarted>(event).index);
  });
  events.subscribe([&](const Event& /*event*/) { all_seen.count_down(); });
  for (std::size_t i = 0; i < 100; ++i) {
    events.publish(TestStarted{i});
    events.wait_for_room({});
  }
  all_seen.wait();
  released.count_down();
  events.drain();
  EXPECT_TRUE(late.size() == 100 && std::ranges::is_sorted(late));
}

TEST(EventStream, MakesThePublisherWaitOnceItIsFull) {
  std::latch released(1);
  EventStream events(10 * kibibyte);
  events.subscribe([&](const Event& /*event*/) { released.wait(); });
  events.publish(
      TestFinished{0, {.differences = {Excerpt{.text = std::string(20 * kibibyte, 'x')}}}});
  auto room = std::async(std::launch::async, [&] { events.wait_for_room({}); });
  EXPECT_EQ(room.wait_for(std::chrono::milliseconds(30)), std::future_status::timeout);
  released.count_down();
}

TEST(EventStream, PassesOnWhatAListenerThrows) {
  EventStream events;
  events.subscribe([](const Event& /*event*/) { throw Error("cannot draw"); });
  events.publish(Tick{});
  EXPECT_EQ(error_from([&] { events.drain(); }), "cannot draw");
}

}  // namespace
}  // namespace assay
