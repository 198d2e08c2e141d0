#include "report/terminal_report.hpp"

#include <utility>

#include "report/result_view.hpp"
#include "report/summary_view.hpp"
#include "report/visible.hpp"
#include "sys/clock.hpp"

namespace assay {

TerminalReport::TerminalReport(Page& page, std::span<const Test> tests, TerminalOptions options)
    : page_(page),
      tests_(tests),
      options_(std::move(options)),
      live_(page.screen().live && !options_.run.interactive),
      start_(run_time()),
      progress_(tests, start_, options_.pasts) {}

void TerminalReport::on(const Event& event) {
  if (const auto* started = std::get_if<TestStarted>(&event)) {
    if (started->after) progress_.paused(*started->after);
    if (live_) progress_.started(started->index, run_time());
    if (!options_.run.interactive) return;
    page_.put("RUN   ", Ink::bold).line(label(tests_[started->index]));
    page_.flush();
  } else if (const auto* finished = std::get_if<TestFinished>(&event)) {
    if (live_) progress_.finished(finished->index, finished->verdict.outcome.status);
    on_finished(tests_[finished->index], finished->verdict);
  } else if (const auto* ended = std::get_if<AttemptEnded>(&event)) {
    progress_.paused(ended->index);
    const Outcome& outcome = ended->verdict.outcome;
    if (outcome.status != Status::fail) return;
    erase_progress();
    page_.put("AGAIN ", Ink::yellow).put(label(tests_[ended->index]));
    page_.put("  " + duration_text(outcome.seconds), Ink::dim).line("  " + outcome.message);
    needs_gap_ = true;
  } else if (std::holds_alternative<Tick>(event)) {
    if (live_) {
      erase_progress();
      page_.put(cut_to_width(printable(progress_.text(run_time())), page_.screen().width - 1));
      progress_shown_ = true;
    }
    page_.flush();
  }
}

void TerminalReport::on_finished(const Test& test, const Verdict& verdict) {
  const Outcome& outcome = verdict.outcome;
  if (outcome.status == Status::not_run && outcome.seconds == 0) {
    stop_reason_ = outcome.message;
    if (!verdict.stranded) return;
  }
  const bool quiet =
      outcome.status == Status::pass && verdict.notes.empty() && verdict.differences.empty();
  if (quiet && live_ && !options_.run.verbose) return;
  erase_progress();
  if (!options_.run.verbose && groups_.draws_briefly(page_, test, verdict)) {
    needs_gap_ = true;
    return;
  }
  const bool failed = outcome.status == Status::fail;
  if (failed && needs_gap_) page_.line();
  draw_result(page_, test, verdict, options_.run.verbose);
  if (failed) draw_next_steps(test, verdict);
  needs_gap_ = !failed;
}

void TerminalReport::draw_next_steps(const Test& test, const Verdict& verdict) {
  const std::string rerun = options_.next.rerun(test);
  page_.put(detail_indent).put("rerun: ", Ink::dim).put(rerun);
  if (const std::string accept = options_.next.accept(test, verdict); !accept.empty()) {
    constexpr std::size_t labels = 25;
    if (labels + rerun.size() + accept.size() > page_.screen().width) {
      page_.line();
      page_.put(detail_indent);
    } else {
      page_.put("    ");
    }
    page_.put("accept: ", Ink::dim).put(accept);
  }
  page_.line();
  page_.line();
}

void TerminalReport::erase_progress() {
  if (std::exchange(progress_shown_, false)) page_.put_raw("\r\x1b[K");
}

void TerminalReport::end_of_tests() {
  erase_progress();
  if (std::exchange(needs_gap_, false)) page_.line();
  page_.flush();
}

void TerminalReport::summarise(std::span<const Outcome> outcomes) {
  const Tally tally = tally_of(outcomes);
  draw_variant_table(page_, tests_, outcomes);
  draw_groups(page_, tests_, outcomes);
  // A lone test's failure has just been shown, and only its past would be news.
  const Change first = outcomes.empty() ? Change::none : outcomes.front().trend.change;
  if (tests_.size() > 1 || (first != Change::none && first != Change::new_failure))
    draw_changes(page_, tests_, outcomes);
  draw_cautions(page_, tests_, outcomes);
  if (!stop_reason_.empty()) page_.put("not all tests ran: ", Ink::red).line(stop_reason_);
  draw_totals(page_, tally, run_time() - start_, options_.unaffected);
  page_.flush();
}

}  // namespace assay
