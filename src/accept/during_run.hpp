// `run --accept`: records the output of a run's failures, if a second run repeats it.
#pragma once

#include "accept/acceptor.hpp"
#include "run/scheduler.hpp"

namespace assay {

class RunAcceptor {
 public:
  RunAcceptor(std::span<const Test> tests, AcceptAs as, AcceptOptions options);

  void on(const Event& event);

  // Call it once every test has finished. It publishes each new verdict, and ends early at `stop`.
  void accept_failures(Scheduler& scheduler, EventStream& events, Page& page,
                       const std::stop_token& stop) const;

 private:
  // By index, the reason to refuse.
  std::map<std::size_t, std::string> find_unstable(Scheduler& scheduler, Page& page) const;

  AcceptAs as_;
  AcceptOptions options_;
  std::vector<Result> results_;
};

}  // namespace assay
