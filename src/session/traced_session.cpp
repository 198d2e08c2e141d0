#include "session/traced_session.hpp"

#include <fmt/format.h>

#include "impact/new_links.hpp"
#include "impact/record_file.hpp"
#include "impact/recording.hpp"
#include "session/clash_view.hpp"
#include "session/impact_basis.hpp"

namespace assay {
namespace {

constexpr int most_restarts = 3;

class TracedSession {
 public:
  TracedSession(std::vector<Test> tests, SessionOptions options, const std::string& root,
                bool only_affected)
      : all_(std::move(tests)),
        options_(std::move(options)),
        shard_(options_.shard),
        root_(root),
        only_affected_(only_affected),
        basis_(options_.run.state_folder, root) {}

  int run() {
    const auto ran_untraced = [](const RecordedTest& test) {
      return test.untraced != Untraced::nothing;
    };
    if (only_affected_ || std::ranges::any_of(basis_.record().tests, ran_untraced))
      assessment_ = basis_.assess(all_);
    if (only_affected_) explain_selection();
    int code = run_selection();
    while (std::exchange(starts_again_, false)) code = run_selection();
    return code;
  }

 private:
  void explain_selection() const {
    const auto is_known = [](const TestImpact& test) { return test.recorded != nullptr; };
    if (!assessment_.common_reason.empty())
      note(assessment_.common_reason + ", so every test is affected");
    if (!all_.empty() && !basis_.record().tests.empty() &&
        std::ranges::none_of(assessment_.tests, is_known))
      note("the record of traces has only other tests, so every test is affected");
  }

  bool is_selected(std::size_t test) const {
    return !only_affected_ || !assessment_.tests[test].reasons.empty();
  }

  int run_selection() {
    std::vector<Test> tests;
    std::vector<Untraced> untraced;
    as_before_.clear();
    if (options_.shard) options_.shard->places.clear();
    for (std::size_t i = 0; i < all_.size(); ++i) {
      if (!is_selected(i)) continue;
      tests.push_back(all_[i]);
      if (options_.shard && shard_) options_.shard->places.push_back(shard_->places[i]);
      const TestImpact* impact = assessment_.tests.empty() ? nullptr : &assessment_.tests[i];
      const bool is_as_before = impact != nullptr && impact->is_as_recorded &&
                                impact->recorded->untraced != Untraced::nothing;
      as_before_.push_back(is_as_before ? impact->recorded : nullptr);
      untraced.push_back(is_as_before ? impact->recorded->untraced : Untraced::nothing);
    }
    if (only_affected_) options_.unaffected = all_.size() - tests.size();
    if (tests.size() != all_.size()) options_.reach = Baselines::Reach::some;
    if (tests.empty()) {
      if (!all_.empty())
        Page(options_.reports.terminal_fd())
            .line(fmt::format("no test is affected, so none ran; {} unaffected", all_.size()));
      if (!assessment_.restamped.empty()) store({});
      return run_session({}, options_);
    }
    options_.tracing = {&basis_.primed_states(), std::move(untraced),
                        [this](const RunResults& run, RunTraces& traces, Page& page) {
                          return conclude(run, traces, page);
                        }};
    return run_session(std::move(tests), options_);
  }

  bool conclude(const RunResults& run, RunTraces& traces, Page& page) {
    draw_races(page, run.tests, find_races(traces));
    draw_litter(page, run.tests, find_litter(run.tests, traces, options_.run.state_folder));
    RunRecord record(run.tests, run.outcomes, traces, basis_.surroundings());
    for (std::size_t i = 0; i < run.tests.size(); ++i) {
      // The inputs of its last traced attempt say when to try again.
      if (as_before_[i] != nullptr) record.entries[i].set = as_before_[i]->set;
    }
    std::erase_if(record.entries, [](const RecordedTest& test) { return test.set == nullptr; });
    std::deque<InputSet> doubted;
    doubt_new_links(basis_.record(), record.entries, doubted);
    store(std::move(record.entries));

    const std::size_t more = run.tests.size() == all_.size() ? 0 : add_newly_affected();
    if (more == 0) return false;
    starts_again_ = ++restarts_ <= most_restarts && run.info.state == RunState::complete &&
                    tally_of(run.outcomes).all_well();
    page.put("more to run: ", Ink::yellow);
    page.line(fmt::format(
        "what this run has read and written affects {}, so {}", count_of(more, "more test"),
        starts_again_ ? "the run starts again" : "the next run with --affected will have them"));
    return starts_again_;
  }

  std::size_t add_newly_affected() {
    basis_.reload();
    const Assessment later = basis_.assess(all_);
    std::size_t count = 0;
    for (std::size_t i = 0; i < all_.size(); ++i) {
      if (is_selected(i) || later.tests[i].reasons.empty()) continue;
      assessment_.tests[i] = later.tests[i];
      ++count;
    }
    return count;
  }

  void store(std::vector<RecordedTest> tests) const try {
    update_record(options_.run.state_folder, root_, std::move(tests), assessment_.restamped);
  } catch (const Error& error) {
    warn(fmt::format("{}; the traces of this run are not stored", error.what()));
  }

  const std::vector<Test> all_;
  SessionOptions options_;
  const std::optional<Shard> shard_;  // with the places of `all_`
  const std::string& root_;
  const bool only_affected_;
  ImpactBasis basis_;
  Assessment assessment_;  // it may be empty without --affected
  // Parallel to the selection. Null but for those that stay untraced.
  std::vector<const RecordedTest*> as_before_;
  bool starts_again_ = false;
  int restarts_ = 0;
};

}  // namespace

int run_traced_session(std::vector<Test> tests, SessionOptions options, const std::string& root,
                       bool only_affected) {
  if (!options.workers.given())
    return TracedSession(std::move(tests), std::move(options), root, only_affected).run();
  note("tests on workers are not traced, so every test is affected");
  if (only_affected) options.unaffected = 0;
  return run_session(std::move(tests), options);
}

}  // namespace assay
