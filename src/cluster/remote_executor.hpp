// Runs tests on the workers. Each is a site.
#pragma once

#include "cluster/cluster.hpp"
#include "run/executor.hpp"
#include "run/needs.hpp"

namespace assay::cluster {

class RemoteExecutor final : public Executor {
 public:
  RemoteExecutor(Cluster& cluster, std::span<const Test> tests, std::stop_token stop);

  // Throws Error if, in the first round, no worker has some devices that the tests need.
  void begin_round(std::span<const std::size_t> tests, std::size_t number) override;
  void end_round() override;

  Needs needs(std::size_t index) const override { return needs_.of(index, most_); }
  std::size_t sites() const override { return nodes_.size(); }
  Counts capacities(std::size_t site) const override;
  Verdict execute(Placement placement, const std::stop_token& stop) override;
  BatchVerdicts execute_batch(const Batch& batch, const std::stop_token& stop) override;
  bool deserves_another_round() const override;

 private:
  Job job_for(const Batch& batch);
  bool fits_elsewhere(Placement placement) const;
  std::size_t count_living() const;

  std::deque<Node>& nodes_;
  std::span<const Test> tests_;
  std::stop_token stop_;
  std::size_t living_at_start_ = 0;  // of the round
  Counts most_;                      // that any worker has of each resource

  mutable std::mutex mutex_;  // guards these three
  std::map<const Settings*, std::string> encoded_settings_;
  std::vector<Counts> capacities_;
  std::map<std::size_t, std::size_t> losses_;  // by test, the workers that were lost while it ran

  TestNeeds needs_;
};

}  // namespace assay::cluster
