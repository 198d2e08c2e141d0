// Runs and judges every test from this process: at home, or through a target.
#pragma once

#include <deque>

#include "run/executor.hpp"
#include "run/local_runner.hpp"
#include "run/needs.hpp"
#include "run/sites.hpp"

namespace assay {

class LocalExecutor : public Executor {
 public:
  LocalExecutor(std::span<const Test> tests, RunnerSetup setup, std::stop_token stop)
      : tests_(tests),
        setup_(std::move(setup)),
        stop_(std::move(stop)),
        needs_(tests),
        sites_(tests, setup_.options) {}

  // Throws Error if a machine cannot be had, or lacks devices that the tests need.
  void begin_round(std::span<const std::size_t> tests, std::size_t number) override;
  void end_round() override;

  Needs needs(std::size_t index) const override;
  std::size_t sites() const override { return sites_.count(); }
  Counts capacities(std::size_t site) const override {
    return site == 0 ? capacities_ : sites_.capacities(site);
  }

  Verdict execute(Placement placement, const std::stop_token& stop) override {
    return runners_[placement.site].run(tests_[placement.test], stop);
  }
  BatchVerdicts execute_batch(const Batch& batch, const std::stop_token& stop) override;

  bool deserves_another_round() const override;
  std::string_view kind_of_site() const override { return "target"; }

 private:
  std::span<const Test> tests_;
  RunnerSetup setup_;
  std::stop_token stop_;
  TestNeeds needs_;
  Sites sites_;
  std::deque<LocalRunner> runners_;  // by site
  Counts capacities_;
  std::size_t gone_at_start_ = 0;
};

}  // namespace assay
