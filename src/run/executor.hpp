// Where tests run: at one site, or at several. A test is known by its place in the run's list.
#pragma once

#include <span>
#include <stop_token>

#include <functional>
#include "model/verdict.hpp"
#include "run/queue.hpp"

namespace assay {

// The site has lost what the test needs, so another must take it.
class Displaced : public std::exception {};

// Cases of one family that run in the place of one test.
struct Batch {
  std::vector<std::size_t> tests;  // in the order of the run's list
  std::size_t site = 0;
  bool may_run_whole = false;  // to explain a failure, their program may run all of its cases
  std::function<void(std::size_t)>
      on_running;  // told the place in `tests` of one that takes a while
};

class Executor {
 public:
  virtual ~Executor() = default;

  // Each of these tests will run once, and their fixtures and boards start afresh. `number` counts
  // from 1. Throws Error if they cannot run.
  virtual void begin_round(std::span<const std::size_t> /*tests*/, std::size_t /*number*/) {}
  virtual void end_round() {}

  virtual Needs needs(std::size_t index) const = 0;
  virtual std::size_t sites() const { return 1; }
  // If it names no CPU slots, the site gets as many as there are jobs.
  virtual Counts capacities(std::size_t /*site*/) const { return {}; }

  // Blocks until the test has ended, or soon after `stop` is requested. Called from many threads.
  // Shortage and Displaced put the test back in the queue; any other exception fails it.
  virtual Verdict execute(Placement placement, const std::stop_token& stop) = 0;

  // The same for tests that run as cases. At least one gets a verdict, unless `stop` is requested.
  virtual BatchVerdicts execute_batch(const Batch& /*batch*/, const std::stop_token& /*stop*/) {
    throw Error("cases cannot run here");
  }

  // Whether tests that this round left stranded may get to run in another.
  virtual bool deserves_another_round() const { return false; }
  virtual std::string_view kind_of_site() const { return "worker"; }
};

}  // namespace assay
