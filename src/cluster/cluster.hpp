// The workers of a run, from their start to their end.
#pragma once

#include <deque>

#include "cluster/slurm.hpp"

namespace assay::cluster {

struct ClusterOptions {
  SlurmRequest slurm;
  std::vector<std::string> ssh_hosts;
  std::string ssh_command;  // for sh; the host and the worker's command are added
  std::string program;      // assay, as the workers find it
  double patience = 15;
  std::size_t slots = 0;  // of each worker; 0: as many as it has cores

  bool given() const { return slurm.nodes != 0 || !ssh_hosts.empty(); }
};

// What the workers are to run. Its paths are absolute, and must be the same on every machine.
struct SharedRun {
  std::string root;
  std::string folder;
  RunOptions options;
};

class Cluster {
 public:
  // Throws Error unless every worker starts, is of this version and shares the tree. If `stop` is
  // requested first, all of them are lost.
  Cluster(const ClusterOptions& options, const SharedRun& run, const std::stop_token& stop,
          const Warn& tell, const Warn& warn);
  ~Cluster();

  std::deque<Node>& nodes() { return nodes_; }

 private:
  std::optional<Allocation> allocation_;
  std::deque<Node> nodes_;
};

}  // namespace assay::cluster
