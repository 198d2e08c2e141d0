#include "store/history.hpp"

#include "settings/core_keys.hpp"
#include "store/recorder.hpp"
#include "store/schema.hpp"
#include "support.hpp"

namespace assay {
namespace {

class Store : public testing::Test {
 protected:
  Store() {
    const auto settings = std::make_shared<Settings>(Settings{.root = files_.root()});
    core_keys.timeout.set(*settings, 7);
    for (const char* name : {"a.t", "b.t"})
      tests_.push_back({TestId(name), files_ / name, "tap", "", settings});
  }

  // Tests beyond the last status never finish.
  RunInfo record(const std::vector<Status>& statuses, const Retention& retention = {}) {
    const RunResults run{.tests = tests_};
    Recorder recorder(
        state_, retention, run, [] { return Revision{"abc"}; },
        [this](std::string_view text) { warnings_ += text; });
    for (std::size_t i = 0; i < statuses.size(); ++i)
      recorder.on(TestFinished{i, statuses[i] == Status::fail ? failure(Cause::check, "\xFF")
                                                              : verdict_of(statuses[i])});
    return recorder.finish(RunState::complete, 1);
  }

  Sandbox files_;
  std::string state_ = files_ / "state";
  std::vector<assay::Test> tests_;
  std::string warnings_;
};

TEST_F(Store, GivesBackAFailureWithItsSettings) {
  const RunInfo info = record({Status::pass, Status::fail});
  const RunResults run = History(state_).load(info);
  ASSERT_EQ(run.tests.size(), 2U);
  EXPECT_EQ(run.outcomes[0].status, Status::pass);
  EXPECT_TRUE(run.tests[0].settings->abridged);
  EXPECT_EQ(run.tests[1].id, tests_[1].id);
  EXPECT_EQ(run.outcomes[1].message, "\xFF");
  EXPECT_EQ(core_keys.timeout.of(run.tests[1]), 7);
  EXPECT_EQ(warnings_, "");
}

TEST_F(Store, CountsATestWithoutAResultAsNotRun) {
  const RunInfo info = record({Status::pass});
  History history(state_);
  EXPECT_EQ(history.tally(info.number)[Status::not_run], 1U);
  EXPECT_THAT(history.left_undone(tests_), ElementsAre(false, true));
}

TEST_F(Store, RemembersSinceWhenATestFailsWhateverWasSkippedOrPruned) {
  for (const Status status : {Status::pass, Status::fail, Status::skip, Status::fail})
    record({status, Status::pass}, {2, 1});
  History history(state_);
  const Past past = history.pasts_of(tests_).front();
  EXPECT_EQ(past.failing_since, 2U);
  EXPECT_EQ(past.good_revision, "abc");
  EXPECT_EQ(history.runs().size(), 2U);
  EXPECT_EQ(history.run_called("last~1").number, 3U);
}

TEST_F(Store, SetsADamagedFileAsideAndStartsAnew) {
  const std::string junk(5000, 'x');
  files_.write("state/history.db", junk);
  EXPECT_EQ(record({Status::pass, Status::pass}).number, 1U);
  EXPECT_THAT(warnings_, HasSubstr("is kept as"));
  EXPECT_EQ(files_.read("state/history.db.damaged-1"), junk);
}

TEST_F(Store, KeepsNothingOfATransactionThatFails) {
  make_untracked_folder(state_);
  Database database = open_history(state_);
  const auto change = [&] {
    database.execute("INSERT INTO plans (run, tests) VALUES (1, '[]')");
    database.execute("INSERT INTO nowhere VALUES (1)");
  };
  EXPECT_THAT(error_from([&] { database.transact(change); }), HasSubstr("nowhere"));
  EXPECT_EQ(database.number("SELECT count(*) FROM plans"), 0U);
}

}  // namespace
}  // namespace assay
