#include "run/sites.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/registry.hpp"
#include "settings/target_keys.hpp"
#include "sys/parallel.hpp"

namespace assay {
namespace {

constexpr const char* slot_resource = "slot on a target";

std::string pool_resource(std::size_t pool) { return fmt::format("pool {}", pool); }

bool stays_at_home(const Test& test) {
  return venue_of(test) == Venue::home || !core_keys.skip.of(test).empty();
}

// Empty if there is none.
std::string obstacle_to_travel(const Test& test, Venue venue, const RunOptions& options,
                               bool has_workers) {
  using Travels = FormatFacts::Travels;
  const Travels travels = format_named(test.format).facts.travels;
  if (travels == Travels::nowhere)
    return fmt::format("{} tests run only on this machine", test.format);
  if (travels == Travels::to_guests && venue != Venue::guest)
    return fmt::format("{} tests need this machine's files, which only a guest sees (--vm)",
                       test.format);
  if (has_workers) return "the run has workers";
  if (options.interactive) return "--interactive needs this machine's terminal";
  if (opens_windows(test)) return "it is tagged gui, and there is no display there";
  return core_keys.terminal.of(test) && venue != Venue::guest ? "it needs a terminal" : "";
}

}  // namespace

void require_runnable(std::span<const Test> tests, const RunOptions& options, bool has_workers) {
  const Test* last = nullptr;
  for (const Test& test : tests) {
    if (last != nullptr && last->settings == test.settings && last->format == test.format) continue;
    last = &test;
    format_named(test.format).check_beforehand(test);
    if (stays_at_home(test)) continue;
    const Venue venue = venue_of(test);
    if (const std::string obstacle = obstacle_to_travel(test, venue, options, has_workers);
        !obstacle.empty())
      throw Error(fmt::format("{} cannot run {}: {}", label(test),
                              venue == Venue::guest ? "in a guest" : "on a target", obstacle));
  }
}

Sites::Sites(std::span<const Test> tests, const RunOptions& options) {
  std::map<const Settings*, std::size_t> known;
  for (std::size_t index = 0; index < tests.size(); ++index) {
    const Test& test = tests[index];
    if (stays_at_home(test)) continue;
    const auto [entry, is_new] = known.try_emplace(test.settings.get());
    if (is_new) {
      std::vector<Station*> stations = stations_of(test, options.jobs_given ? options.jobs : 0);
      entry->second = std::ranges::find(pools_, stations, &Pool::stations) - pools_.begin();
      if (entry->second == pools_.size()) pools_.push_back({std::move(stations)});
    }
    Pool& pool = pools_[pool_of_[index] = entry->second];
    ++pool.tests;
    pool.is_watched = pool.is_watched || watches_kernel(test);
  }
  for (Pool& pool : pools_) {
    if (pool.stations.front()->is_guest())
      pool.stations.resize(std::min(pool.stations.size(), pool.tests));
    for (Station* station : pool.stations) {
      auto outpost = std::ranges::find(outposts_, station, &Outpost::station);
      if (outpost == outposts_.end()) outpost = outposts_.insert(outpost, {station});
      outpost->is_watched = outpost->is_watched || pool.is_watched;
    }
  }
}

bool Sites::may_run_at(std::size_t index, std::size_t site) const {
  const auto pool = pool_of_.find(index);
  return pool == pool_of_.end()
             ? site == 0
             : std::ranges::count(pools_[pool->second].stations, station_at(site)) != 0;
}

// A kernel's messages can belong to only one test at a time.
void Sites::open(const std::stop_token& stop, const Warn& warn) try {
  in_parallel(outposts_.size(), [&](std::size_t i) {
    Outpost& outpost = outposts_[i];
    const std::size_t slots = outpost.station->reach(stop, warn)->slots();
    outpost.slots = outpost.is_watched ? 1 : slots;
  });
} catch (const Error&) {
  if (!stop.stop_requested()) throw;
}

void Sites::redirect(std::size_t index, Needs& needs) const {
  if (const auto pool = pool_of_.find(index); pool != pool_of_.end()) {
    needs.resources = {{slot_resource, 1}, {pool_resource(pool->second), 1}};
    // Some of the group may be skipped, or be meant for other machines.
    if (!needs.group.empty()) needs.group += " in " + pool_resource(pool->second);
  }
}

Counts Sites::capacities(std::size_t site) const {
  const Outpost& outpost = outposts_[site - 1];
  const std::size_t slots = outpost.station->is_gone() ? 0 : outpost.slots;
  Counts counts{{cpu_resource, 0}, {slot_resource, slots}};
  for (std::size_t pool = 0; pool < pools_.size(); ++pool) {
    if (std::ranges::count(pools_[pool].stations, outpost.station) != 0)
      counts[pool_resource(pool)] = slots;
  }
  return counts;
}

std::size_t Sites::count_gone() const {
  return std::ranges::count_if(outposts_,
                               [](const Outpost& each) { return each.station->is_gone(); });
}

}  // namespace assay
