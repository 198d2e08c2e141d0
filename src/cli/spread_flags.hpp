// The flags that spread a run over several machines.
#pragma once

#include "cli/commands.hpp"
#include "cluster/cluster.hpp"
#include "model/history.hpp"

namespace assay::cli {

class WorkerFlags {
 public:
  // Call it after the flags that these exclude.
  void declare(CLI::App& app);

  // --ssh takes all the words after it. This gives back those that are tests.
  std::vector<std::string> take_paths();
  cluster::ClusterOptions options() const;

 private:
  cluster::ClusterOptions options_;
  std::map<std::string, std::string> passed_to_slurm_;
};

class ShardFlags {
 public:
  // Call it after SelectionFlags::declare().
  void declare(CLI::App& app);

  bool given() const { return !shard_.empty(); }

  // Cuts `tests` down to the shard, if one was asked for.
  std::optional<Shard> narrow(std::vector<Test>& tests, const std::string& root) const;

 private:
  std::string shard_;
  std::string timings_;
};

}  // namespace assay::cli
