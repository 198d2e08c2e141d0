#include "run/stay.hpp"

#include <fmt/format.h>

#include "ktap/kunit.hpp"
#include "run/executor.hpp"
#include "settings/target_keys.hpp"
#include "sys/spool.hpp"

namespace assay {
namespace {

// Those that a test has set off, as by loading a module.
void add_kunit_suites(Verdict& verdict, std::string_view messages) {
  Outcome& outcome = verdict.outcome;
  const bool has_own_checks = outcome.checks.total != 0;  // they may be the very same
  for (const ktap::KunitSuite& suite : ktap::split_into_suites(messages).suites) {
    Verdict own = ktap::verdict_on_suite(suite.log);
    outcome.parts.push_back(
        {suite.name, own.outcome.status, own.outcome.cause, own.outcome.message});
    if (!has_own_checks) {
      for (const auto count :
           {&Checks::total, &Checks::failed, &Checks::skipped, &Checks::todo, &Checks::todo_passed})
        outcome.checks.*count += own.outcome.checks.*count;
    }
    if (own.outcome.status != Status::fail) continue;
    own.outcome.message = fmt::format("KUnit's {}: {}", suite.name, own.outcome.message);
    add_verdict(verdict, std::move(own));
  }
}

}  // namespace

void take_last_look(Ground& ground, const Texts& patterns, const Warn& warn) {
  if (!ground.is_watched) return;
  const std::shared_ptr<Target> target =
      ground.station != nullptr ? ground.station->current() : nullptr;
  std::string trouble;
  try {
    if (target ? target->is_lost() : !ground.log) return;
    const KernelNews news = target ? target->kernel_news() : ground.log->news();
    Verdict verdict = verdict_of(Status::pass);
    add_kunit_suites(verdict, news.messages);
    add_kernel_reports(verdict, unexcused(kernel_reports_in(news), patterns));
    trouble = verdict.outcome.message;
  } catch (const std::exception& error) {
    trouble = error.what();
  }
  if (!trouble.empty())
    warn(fmt::format("after the last test{}: {}",
                     target ? " on " + ground.station->destination().name : "", trouble));
}

Stay::Stay(Ground& ground, const Test& test, Attempt& attempt, const std::string& run_folder,
           const Warn& warn)
    : ground_(ground), test_(test), attempt_(attempt), watches_(watches_kernel(test)) {
  bool is_new = false;
  if (Station* station = ground.station) {
    const std::weak_ptr<Target> before = station->current();
    try {
      attempt.visit = &visit_.emplace(station->reach(attempt.stop, warn), run_folder);
    } catch (const Error&) {
      throw Displaced();
    }
    is_new = before.lock() != visit_->target();
    if (is_new) ground.has_restarted = true;
  }
  if (watches_ && (is_new || !ground.is_watched)) news();
  ground.is_watched = watches_;
}

Stay::Stay(Ground& ground, const Test& test, const Attempt& attempt)
    : ground_(ground), test_(test), attempt_(attempt), watches_(true) {
  if (ground.station != nullptr) visit_.emplace(ground.station->current(), "");
}

Stay::~Stay() {
  constexpr std::uint64_t taint_of_oops = 128;  // what died may hold locks, excused or not
  if (visit_ && (!reports_.empty() || (news_.taints & taint_of_oops) != 0) &&
      ground_.station->is_guest())
    ground_.station->drop(visit_->target());
}

KernelNews Stay::news() { return visit_ ? visit_->kernel_news() : ground_.log.value().news(); }

void Stay::after_setup() {
  if (watches_) news_.messages += news().messages;
}

void Stay::end() {
  if (!watches_) return;
  const KernelNews more = news();
  news_.messages += more.messages;
  news_.taints = more.taints;
  reports_ = unexcused(kernel_reports_in(news_), target_keys.allow.of(test_));
}

void Stay::add_messages(Verdict& verdict, std::string name, std::string_view text,
                        bool is_shown) const {
  if (trim(text).empty()) return;
  Spool spool(attempt_.stem + ".kernel");
  spool.add(text);
  Excerpt excerpt = spool.save(std::move(name));
  if (!attempt_.keeps_output()) excerpt.text = is_shown ? without_clutter(excerpt.text) : "";
  verdict.differences.emplace_back(std::move(excerpt));
}

// To its format, the test seemed to have been killed.
void Stay::add_loss(Verdict& verdict, const TargetLost& loss) const {
  if (attempt_.stop.stop_requested()) {
    verdict = verdict_of(Status::not_run, "stopped while it ran");
    return;
  }
  Verdict lost = failure(loss.cause, loss.message);
  lost.outcome.seconds = verdict.outcome.seconds;
  lost.outcome.checks = verdict.outcome.checks;
  lost.broke_down = true;
  lost.unacceptable = loss.message;
  std::vector<KernelReport> reports = kernel_reports_in({loss.console});
  std::erase_if(reports,
                [](const KernelReport& each) { return each.headline.starts_with("Kernel panic"); });
  add_kernel_reports(lost, reports);
  lost.spoils_retries = loss.cause == Cause::kernel;
  std::ranges::move(verdict.differences, std::back_inserter(lost.differences));
  add_messages(lost, "console", loss.console, true);
  verdict = std::move(lost);
}

void Stay::judge(Verdict& verdict) const {
  if (is_lost()) return add_loss(verdict, *visit_->loss());
  add_findings(verdict);
  const bool follows_others = test_.settings->stage.value_or(0) != 0 ||
                              core_keys.serial.of(test_) ||
                              (test_.ties && !test_.ties->after.empty());
  if (follows_others && ground_.has_restarted && is_ordinary_failure(verdict)) {
    verdict.doubt = "its machine had started afresh, without what earlier tests had left there";
    verdict.notes.push_back(verdict.doubt);
  }
}

void Stay::add_findings(Verdict& verdict) const {
  if ((news_.messages.empty() && reports_.empty()) || verdict.outcome.status == Status::not_run)
    return;
  add_kunit_suites(verdict, news_.messages);
  add_kernel_reports(verdict, reports_);
  if (attempt_.shows_output_after(verdict))
    add_messages(verdict, "kernel's messages", news_.messages,
                 reports_.empty() && verdict.outcome.parts.empty());
}

}  // namespace assay
