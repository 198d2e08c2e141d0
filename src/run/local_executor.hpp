// Runs every test on this machine.
#pragma once

#include "run/executor.hpp"
#include "run/local_runner.hpp"
#include "run/needs.hpp"

namespace assay {

class LocalExecutor final : public Executor {
 public:
  LocalExecutor(std::span<const Test> tests, RunnerSetup setup, std::stop_token stop)
      : tests_(tests), setup_(std::move(setup)), stop_(std::move(stop)), needs_(tests) {}

  // Throws Error if the machine lacks devices that the tests need.
  void begin_round(std::span<const std::size_t> tests, std::size_t number) override {
    runner_.emplace(essentials(tests_, tests), setup_, number, stop_);
    capacities_ = runner_->capacities();
    if (!runner_->lacks().empty()) throw Error(runner_->lacks().begin()->second);
  }
  void end_round() override { runner_.reset(); }

  Needs needs(std::size_t index) const override { return needs_.of(index, capacities_); }
  Counts capacities(std::size_t /*site*/) const override { return capacities_; }
  Verdict execute(Placement placement, const std::stop_token& stop) override {
    return runner_->run(tests_[placement.test], stop);
  }
  BatchVerdicts execute_batch(const Batch& batch, const std::stop_token& stop) override {
    std::vector<const Test*> cases;
    cases.reserve(batch.tests.size());
    for (const std::size_t index : batch.tests) cases.push_back(&tests_[index]);
    return runner_->run_batch(cases, batch.may_run_whole, batch.on_running, stop);
  }

 private:
  std::span<const Test> tests_;
  RunnerSetup setup_;
  std::stop_token stop_;
  TestNeeds needs_;
  std::optional<LocalRunner> runner_;
  Counts capacities_;
};

}  // namespace assay
