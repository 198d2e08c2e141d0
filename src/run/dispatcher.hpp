// Runs tests in parallel: one thread for each that is running, started as they are needed.
#pragma once

#include <stop_token>

#include "model/event.hpp"
#include "run/queue.hpp"

namespace assay {

// The site has lost what the test needs, so another must take it.
class Displaced : public std::exception {};

// Where tests run: at one site, or at several. A test is known by its place in the run's list.
class Executor {
 public:
  virtual ~Executor() = default;

  virtual Needs needs(std::size_t index) const = 0;

  virtual std::size_t sites() const { return 1; }
  // If it names no CPU slots, the site gets as many as there are jobs.
  virtual Counts capacities(std::size_t /*site*/) const { return {}; }

  // Blocks until the test has ended, or soon after `stop` is requested. Called from many threads.
  // Shortage and Displaced put the test back in the queue; any other exception fails it.
  virtual Verdict execute(Placement placement, const std::stop_token& stop) = 0;

  // Whether tests that ended as stranded may get to run under a new executor.
  virtual bool deserves_successor() const { return false; }
};

struct DispatchOptions {
  std::size_t jobs = 1;
  bool fail_fast = false;
  std::stop_token stop;
  // In which tests start, as far as their needs allow; may be empty.
  std::vector<std::size_t> order;
  bool one_at_a_time = false;  // even those that take no CPU slot
};

// Why this verdict stops the run; empty if it does not.
std::string_view reason_to_stop(const Verdict& verdict, bool fail_fast);

// Once the run stops early, running tests are ended, and they and the rest finish as `not-run`.
// So do those that no site is left for, which are also stranded.
void dispatch(std::size_t count, Executor& executor, const Listener& listener,
              const DispatchOptions& options);

}  // namespace assay
