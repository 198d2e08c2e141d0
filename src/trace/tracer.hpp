// Traces many actions, in as few threads as possible: a filter takes as long to install as a small
// test to run.
#pragma once

#include <list>

#include "sys/roster.hpp"

#include "trace/traced_thread.hpp"

namespace assay {

// Many threads may use it. assay must be a subreaper, and the tracer must outlast what tests leave.
class Tracer {
 public:
  explicit Tracer(FileStates& states);

  // Calls `action`. Before that it sets `trace`, or else tells `on_obstacle` why it cannot trace.
  void follow(TraceScope scope, const std::function<void()>& action, std::shared_ptr<Trace>& trace,
              const Warn& on_obstacle);

 private:
  struct Lane {
    TracedThread thread;
    OrphanList orphans;
  };

  std::unique_ptr<Lane> take_lane();
  void give_back(std::unique_ptr<Lane> lane);

  FileStates& states_;
  std::mutex mutex_;  // guards these
  std::vector<std::unique_ptr<Lane>> idle_;
  std::list<std::unique_ptr<Lane>> retired_;  // they may still serve processes
};

}  // namespace assay
