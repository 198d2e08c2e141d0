// The report that a person watches. On a terminal it shows what needs attention, above a progress
// line; into a pipe it prints a line for every test.
#pragma once

#include "model/run_options.hpp"
#include "report/group_view.hpp"
#include "report/page.hpp"
#include "report/progress.hpp"
#include "report/run_report.hpp"

namespace assay {

struct TerminalOptions {
  RunOptions run;
  NextSteps next;
  std::span<const Past> pasts;  // empty, or parallel to the tests
  std::optional<std::size_t> unaffected;
};

class TerminalReport final : public RunReport {
 public:
  TerminalReport(Page& page, std::span<const Test> tests, TerminalOptions options);

  void on(const Event& event) override;

  void end_of_tests() override;

  void summarise(std::span<const Outcome> outcomes) override;

 private:
  void on_finished(const Test& test, const Verdict& verdict);
  void draw_next_steps(const Test& test, const Verdict& verdict);
  void erase_progress();

  Page& page_;
  std::span<const Test> tests_;
  TerminalOptions options_;
  bool live_;
  double start_;
  Progress progress_;
  GroupFolder groups_;
  bool progress_shown_ = false;
  bool needs_gap_ = false;  // something has been printed since the last blank line
  std::string stop_reason_;
};

}  // namespace assay
