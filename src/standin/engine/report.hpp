// The engine's report, in four parts: options, execution, failures and statistics.
#pragma once

#include "report/terminal_report.hpp"

namespace assay::engine {

void draw_options(Page& page, const Settings& settings, std::span<const Test> tests);

// What the letters beside each test mean.
void draw_legend(Page& page);

class EngineReport final : public RunReport {
 public:
  EngineReport(Page& page, std::span<const Test> tests, TerminalOptions options);

  void on(const Event& event) override;
  void end_of_tests() override { page_.flush(); }
  void summarise(std::span<const Outcome> outcomes) override;

 private:
  void draw_execution(const Test& test, const Verdict& verdict);

  Page& page_;
  std::span<const Test> tests_;
  TerminalOptions options_;
  double start_;
  std::map<std::size_t, Verdict> failures_;
};

}  // namespace assay::engine
