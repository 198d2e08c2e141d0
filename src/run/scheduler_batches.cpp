// How the scheduler makes a batch of a test that it has taken, runs it, and deals out the verdicts.
// A test that is no case is a batch of one.
#include <algorithm>
#include <numeric>

#include "cases/framework.hpp"
#include "formats/registry.hpp"
#include "run/scheduler.hpp"
#include "settings/serial_cases.hpp"

namespace assay {
namespace {

bool mixes_output(const Test& test) {
  return !format_named(test.as_case->framework).as_framework()->report_start.empty() &&
         !core_keys.batch.is_set(*test.settings) && !core_keys.serial.of(test);
}

}  // namespace

// The places in the queue of the tests that run with this one, itself included, as they are listed.
// A retry is to be free of other cases, unless it may rely on them. So is a case whose output is
// wanted, where its framework does not tell that from the others'.
std::vector<std::size_t> Scheduler::take_batch(Placement place) {
  const std::size_t index = queued_[place.test];
  const Test& test = tests_[index];
  const bool is_serial = serial_family_of(test) != 0;
  const bool is_retry = open_.contains(index) && options_.repeat == 1 && !is_serial;
  if (!test.as_case || is_retry || options_.interactive || (options_.verbose && mixes_output(test)))
    return {place.test};
  const Needs needs = executor_.needs(index);
  std::size_t slots = 0;
  for (std::size_t site = 0; site < executor_.sites(); ++site)
    slots += executor_.capacities(site).try_emplace(cpu_resource, slots_).first->second;
  const auto admits = batcher_->filler_for(index, needs.alone || !needs.locks.empty() ? 1 : slots);
  std::vector<std::size_t> places = queue_->take_company(place.test, [&](std::size_t other) {
    return (is_serial || purposes_[queued_[other]] == purposes_[index]) && admits(queued_[other]);
  });
  places.push_back(place.test);
  std::ranges::sort(places, {}, [&](std::size_t each) { return queued_[each]; });
  return places;
}

// The first test has had its TestStarted. The others get theirs here.
BatchVerdicts Scheduler::execute(std::span<const std::size_t> places, std::size_t site,
                                 bool may_run_whole) {
  const std::size_t first = queued_[places.front()];
  if (!tests_[first].as_case) return {executor_.execute({first, site}, stop_.get_token())};
  Batch batch{.site = site, .may_run_whole = may_run_whole};
  for (const std::size_t place : places) batch.tests.push_back(queued_[place]);
  std::vector<bool> told;
  told.reserve(places.size());
  for (const std::size_t index : batch.tests) told.push_back(purposes_[index] != Purpose::result);
  told.front() = true;
  std::size_t latest = first;
  batch.on_running = [&](std::size_t member) {
    if (told[member]) return;
    told[member] = true;
    events_.publish(TestStarted{batch.tests[member], std::exchange(latest, batch.tests[member])});
  };
  BatchVerdicts verdicts = executor_.execute_batch(batch, stop_.get_token());
  for (std::size_t member = 0; member < places.size(); ++member) {
    if (verdicts.at(member)) batch.on_running(member);
  }
  return verdicts;
}

// A test without a verdict goes back in the queue. Those that ran for another's sake come first,
// since their failures count against it.
void Scheduler::settle(std::span<const std::size_t> places, Placement first, BatchVerdicts verdicts,
                       const Start& start) {
  std::vector<std::size_t> members(places.size());
  std::iota(members.begin(), members.end(), 0);
  std::ranges::stable_partition(members, [&](std::size_t member) {
    return purposes_[queued_[places[member]]] == Purpose::prerequisite;
  });
  for (const std::size_t member : members) {
    const std::size_t index = queued_[places[member]];
    const bool is_first = places[member] == first.test;
    std::optional<Verdict>& verdict = verdicts[member];
    if (!verdict) {
      batcher_->note_put_back(index);
      is_first ? queue_->put_back(first) : queue_->put_back_company(places[member]);
      continue;
    }
    is_first ? queue_->finish(first) : queue_->finish_company(places[member]);
    const Start own{start.time + verdict->outcome.started, start.number,
                    start.crowded || places.size() > 1};
    end_attempt(index, std::move(*verdict), own);
  }
}

}  // namespace assay
