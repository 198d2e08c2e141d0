// Runs every test on this machine.
#pragma once

#include "run/dispatcher.hpp"
#include "run/local_runner.hpp"
#include "run/needs.hpp"

namespace assay {

class LocalExecutor final : public Executor {
 public:
  // Throws Error if the machine lacks devices that the tests need.
  LocalExecutor(std::span<const Test> tests, ExecutionOptions options, const std::stop_token& stop)
      : tests_(tests),
        runner_(tests, std::move(options), stop),
        capacities_(runner_.capacities()),
        needs_(tests, capacities_) {
    if (!runner_.lacks().empty()) throw Error(runner_.lacks().begin()->second);
  }

  Needs needs(std::size_t index) const override { return needs_.of(index); }
  Counts capacities(std::size_t /*site*/) const override { return capacities_; }

  Verdict execute(Placement placement, const std::stop_token& stop) override {
    return runner_.run(tests_[placement.test], stop);
  }

 private:
  std::span<const Test> tests_;
  LocalRunner runner_;
  Counts capacities_;
  TestNeeds needs_;
};

}  // namespace assay
