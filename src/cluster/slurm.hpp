// Nodes from Slurm: those of the allocation that assay runs in, or else of a new one.
#pragma once

#include "cluster/node.hpp"

namespace assay::cluster {

struct SlurmRequest {
  std::size_t nodes = 0;
  std::vector<std::string> options;  // for salloc
};

// A new allocation lasts as long as a pipe from assay is open, so it ends even if assay is killed.
class Allocation {
 public:
  // Waits in the queue, and says so through `tell`. It has no nodes if `stop` is requested first.
  Allocation(const SlurmRequest& request, const std::string& log, const std::stop_token& stop,
             const Warn& tell, const Warn& warn);
  ~Allocation();

  std::vector<Launch> launches(const std::string& program) const;

 private:
  // "JOB NODE-LIST"; empty if it was stopped.
  std::string await_grant(std::size_t nodes, const std::stop_token& stop, const Warn& tell);

  std::optional<Conversation> salloc_;
  std::string job_;
  std::vector<std::string> nodes_;
};

}  // namespace assay::cluster
