// Which machines a run's tests may use. Site 0 is home, and each of the others is a target or a
// guest.
#pragma once

#include "fleet/station.hpp"
#include "model/run_options.hpp"

namespace assay {

// Throws Error if some test cannot run where its settings send it.
void require_runnable(std::span<const Test> tests, const RunOptions& options, bool has_workers);

class Sites {
 public:
  Sites(std::span<const Test> tests, const RunOptions& options);

  std::size_t count() const { return 1 + outposts_.size(); }
  Station* station_at(std::size_t site) const {
    return site == 0 ? nullptr : outposts_[site - 1].station;
  }
  bool may_run_at(std::size_t index, std::size_t site) const;

  // Logs in to all, and boots all. Throws Error if one cannot be had.
  void open(const std::stop_token& stop, const Warn& warn);

  // In place of a CPU slot, a test for another machine needs room on one of its own.
  void redirect(std::size_t index, Needs& needs) const;
  Counts capacities(std::size_t site) const;  // not for home

  std::size_t count_gone() const;

 private:
  struct Outpost {
    Station* station = nullptr;
    std::size_t slots = 0;
    bool is_watched = false;
  };
  // Tests that may use the same machines.
  struct Pool {
    std::vector<Station*> stations;
    std::size_t tests = 0;
    bool is_watched = false;
  };

  std::vector<Outpost> outposts_;
  std::vector<Pool> pools_;
  std::map<std::size_t, std::size_t> pool_of_;  // by test; none for one that runs at home
};

}  // namespace assay
