// Runs tests in parallel: one thread for each that is running, started as they are needed.
#pragma once

#include <stop_token>

#include "model/event.hpp"

namespace assay {

// Where tests run. `index` is a test's place in the run's list.
class Executor {
 public:
  virtual ~Executor() = default;

  virtual Needs needs(std::size_t index) const = 0;

  // Of the resources other than CPU slots of which there is more than one.
  virtual std::map<std::string, std::size_t> capacities() const { return {}; }

  // Blocks until the test has ended, or soon after `stop` is requested. Called from many threads.
  // A Shortage puts the test back in the queue; any other exception fails it.
  virtual Verdict execute(std::size_t index, const std::stop_token& stop) = 0;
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
void dispatch(std::size_t count, Executor& executor, const Listener& listener,
              const DispatchOptions& options);

}  // namespace assay
