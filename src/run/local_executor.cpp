#include "run/local_executor.hpp"

#include <algorithm>

namespace assay {

void LocalExecutor::begin_round(std::span<const std::size_t> tests, std::size_t number) {
  runners_.clear();
  if (setup_.tracing != nullptr) setup_.tracing->begin_round(setup_.run_folder);
  if (number == 1) sites_.open(stop_, setup_.warn);
  gone_at_start_ = sites_.count_gone();
  for (std::size_t site = 0; site < sites_.count(); ++site) {
    std::vector<std::size_t> own;
    std::ranges::copy_if(tests, std::back_inserter(own),
                         [&](std::size_t index) { return sites_.may_run_at(index, site); });
    RunnerSetup setup = setup_;
    setup.station = sites_.station_at(site);
    setup.site = site;
    runners_.emplace_back(essentials(tests_, own), std::move(setup), number, stop_);
  }
  const LocalRunner& home = runners_.front();
  capacities_ = home.capacities();
  if (!home.lacks().empty()) throw Error(home.lacks().begin()->second);
}

void LocalExecutor::end_round() { runners_.clear(); }

Needs LocalExecutor::needs(std::size_t index) const {
  Needs needs = needs_.of(index, capacities_);
  sites_.redirect(index, needs);
  return needs;
}

BatchVerdicts LocalExecutor::execute_batch(const Batch& batch, const std::stop_token& stop) {
  std::vector<const Test*> cases;
  cases.reserve(batch.tests.size());
  for (const std::size_t index : batch.tests) cases.push_back(&tests_[index]);
  return runners_[batch.site].run_batch(cases, batch.may_run_whole, batch.on_running, stop);
}

bool LocalExecutor::deserves_another_round() const {
  if (setup_.tracing != nullptr && setup_.tracing->wants_another_round()) return true;
  const std::size_t gone = sites_.count_gone();
  return gone > gone_at_start_ && gone + 1 < sites_.count();
}

}  // namespace assay
