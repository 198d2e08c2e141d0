// Runs every test on this machine.
#pragma once

#include "run/dispatcher.hpp"
#include "run/needs.hpp"
#include "run/station.hpp"

namespace assay {

class LocalExecutor final : public Executor {
 public:
  // Throws Error if the machine lacks equipment that the tests need.
  LocalExecutor(std::span<const Test> tests, ExecutionOptions options, const std::stop_token& stop)
      : tests_(tests),
        station_(tests, std::move(options), stop),
        capacities_(station_.capacities()),
        needs_(tests, capacities_) {
    if (!station_.lacks().empty()) throw Error(station_.lacks().begin()->second);
  }

  Needs needs(std::size_t index) const override { return needs_.of(index); }
  Counts capacities(std::size_t /*site*/) const override { return capacities_; }

  Verdict execute(Placement placement, const std::stop_token& stop) override {
    return station_.run(tests_[placement.test], stop);
  }

 private:
  std::span<const Test> tests_;
  Station station_;
  Counts capacities_;
  TestNeeds needs_;
};

}  // namespace assay
