#include "cluster/remote_executor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/wire.hpp"
#include "run/local_runner.hpp"
#include "sys/parallel.hpp"

namespace assay::cluster {
namespace {

// A test that brings its machine down must not go on to bring down all of them.
constexpr std::size_t most_losses = 3;

Counts nothing_left() { return {{cpu_resource, 0}}; }

}  // namespace

RemoteExecutor::RemoteExecutor(Cluster& cluster, std::span<const Test> tests, std::stop_token stop)
    : nodes_(cluster.nodes()),
      tests_(tests),
      stop_(std::move(stop)),
      capacities_(nodes_.size()),
      needs_(tests) {}

void RemoteExecutor::end_round() {
  in_parallel(nodes_.size(), [this](std::size_t site) {
    try {
      nodes_[site].ask<Done>(EndRound{});
    } catch (const Error&) {
      // Its loss has been told.
    }
  });
}

void RemoteExecutor::begin_round(std::span<const std::size_t> tests, std::size_t number) {
  const Prepare request{essentials(tests_, tests), number};
  living_at_start_ = count_living();
  losses_.clear();
  std::vector<Offer> offers(nodes_.size(), Offer{nothing_left()});
  in_parallel(nodes_.size(), [&](std::size_t site) {
    try {
      offers[site] = nodes_[site].ask<Offer>(request, stop_);
    } catch (const NodeLost&) {
      // It offers nothing.
    }
  });
  most_.clear();
  for (std::size_t site = 0; site < offers.size(); ++site) {
    capacities_[site] = offers[site].capacities;
    for (const auto& [resource, count] : capacities_[site])
      most_[resource] = std::max(most_[resource], count);
  }
  for (std::size_t site = 0; site < offers.size(); ++site) {
    for (const auto& [resource, reason] : offers[site].lacks) {
      if (most_[resource] == 0 && number == 1)
        throw Error(fmt::format("no worker has what the tests need; on {}: {}", nodes_[site].name(),
                                reason));
    }
  }
}

Counts RemoteExecutor::capacities(std::size_t site) const {
  const std::scoped_lock lock(mutex_);
  return nodes_[site].is_lost() ? nothing_left() : capacities_[site];
}

Job RemoteExecutor::job_for(const Batch& batch) {
  Job job{.may_run_whole = batch.may_run_whole};
  for (const std::size_t index : batch.tests)
    job.tests.emplace_back(tests_[index]).settings = nullptr;
  const Settings& settings = *tests_[batch.tests.front()].settings;
  const std::scoped_lock lock(mutex_);
  std::string& encoded = encoded_settings_[&settings];
  if (encoded.empty()) encoded = encode(settings);
  job.settings = encoded;
  return job;
}

bool RemoteExecutor::fits_elsewhere(Placement placement) const {
  const Needs wanted = needs(placement.test);
  for (std::size_t site = 0; wanted.group.empty() && site < nodes_.size(); ++site) {
    Counts there = capacities(site);
    const auto has = [&](const auto& need) { return there[need.first] >= need.second; };
    if (site != placement.site && std::ranges::all_of(wanted.resources, has)) return true;
  }
  return false;
}

Verdict RemoteExecutor::execute(Placement placement, const std::stop_token& stop) {
  return execute_batch({{placement.test}, placement.site}, stop).front().value();
}

BatchVerdicts RemoteExecutor::execute_batch(const Batch& batch, const std::stop_token& stop) {
  const Placement placement{batch.tests.front(), batch.site};
  Node& node = nodes_[placement.site];
  if (node.is_lost()) throw Displaced();
  Report report;
  try {
    report = node.ask<Report>(job_for(batch), stop);
  } catch (const NodeLost&) {
    const std::scoped_lock lock(mutex_);
    if (++losses_[placement.test] < most_losses) throw Displaced();
    return same_for_all(
        batch.tests.size(),
        verdict_of(Status::not_run, fmt::format("{} workers were lost while it ran", most_losses)));
  }
  if (report.verdicts.size() != batch.tests.size())
    throw Error(node.name() + " gave the wrong number of results");
  if (auto& first = report.verdicts.front(); first && std::exchange(first->stranded, false)) {
    {
      const std::scoped_lock lock(mutex_);
      capacities_[placement.site] = std::move(report.capacities);
    }
    if (fits_elsewhere(placement)) throw Displaced();
  }
  return std::move(report.verdicts);
}

std::size_t RemoteExecutor::count_living() const {
  return std::ranges::count(nodes_, false, &Node::is_lost);
}

bool RemoteExecutor::deserves_another_round() const {
  const std::size_t living = count_living();
  return living != 0 && living < living_at_start_;
}

}  // namespace assay::cluster
