#include "cluster/slurm.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>

#include "sys/clock.hpp"
#include "sys/process.hpp"

namespace assay::cluster {
namespace {

constexpr double quiet_wait = 1;
constexpr double release_patience = 10;

Command salloc_command(const SlurmRequest& request) {
  Command command{{"salloc", fmt::format("--nodes={}", request.nodes), "--ntasks-per-node=1",
                   "--job-name=assay", "--no-kill"}};
  const auto sizes_it = [](const std::string& option) {
    return option.starts_with("--cpus-per-task");
  };
  if (std::ranges::none_of(request.options, sizes_it)) command.argv.emplace_back("--exclusive");
  command.argv.insert(command.argv.end(), request.options.begin(), request.options.end());
  command.argv.insert(
      command.argv.end(),
      {"/bin/sh", "-c", R"(echo "$SLURM_JOB_ID $SLURM_JOB_NODELIST"; exec cat >/dev/null)"});
  return command;
}

}  // namespace

Allocation::Allocation(const SlurmRequest& request, const std::string& log,
                       const std::stop_token& stop, const Warn& tell, const Warn& warn)
    : job_(env_value("SLURM_JOB_ID").value_or("")) {
  std::string node_list = env_value("SLURM_JOB_NODELIST").value_or("");
  if (job_.empty()) {
    salloc_.emplace(salloc_command(request), log);
    const std::string grant = await_grant(request.nodes, stop, tell);
    if (grant.empty()) return;
    job_ = grant.substr(0, grant.find(' '));
    node_list = trim(grant.substr(job_.size()));
  } else if (!request.options.empty()) {
    warn(fmt::format("this is already Slurm's job {}, so {} has no effect", job_,
                     fmt::join(request.options, " ")));
  }
  const std::string names = output_of({{"scontrol", "show", "hostnames", node_list}});
  for (const std::string_view name : split_words(names)) {
    if (nodes_.size() < request.nodes) nodes_.emplace_back(name);
  }
  if (nodes_.empty()) throw Error(fmt::format("Slurm's job {} has no nodes", job_));
  if (nodes_.size() < request.nodes)
    warn(fmt::format("Slurm's job {} has only {}", job_, count_of(nodes_.size(), "node")));
}

Allocation::~Allocation() {
  if (!salloc_) return;
  salloc_->close_input();
  salloc_->end(job_.empty() ? 0 : release_patience);
}

std::string Allocation::await_grant(std::size_t nodes, const std::stop_token& stop,
                                    const Warn& tell) {
  std::string line;
  double next_word = run_time() + quiet_wait;
  while (!line.ends_with('\n')) {
    char byte = 0;
    if (stop.stop_requested()) return {};
    if (becomes_readable(salloc_->output(), 100)) {
      if (read(salloc_->output(), &byte, 1) != 1) throw Error(salloc_->end(release_patience));
      line += byte;
    } else if (run_time() > next_word) {
      const std::string words = salloc_->last_words();
      tell(fmt::format("waiting in Slurm's queue for {}{}{}", count_of(nodes, "node"),
                       words.empty() ? "" : ": ", words));
      next_word = run_time() + 300;
    }
  }
  return line;
}

std::vector<Launch> Allocation::launches(const std::string& program) const {
  // These would shape the step like the job around it, or change what passes through it.
  EnvChanges env;
  for (const char* name :
       {"SLURM_NTASKS_PER_NODE", "SLURM_DISTRIBUTION", "SLURM_LABELIO", "SLURM_UNBUFFEREDIO",
        "SLURM_STDINMODE", "SLURM_STDOUTMODE", "SLURM_STDERRMODE"})
    env[name] = std::nullopt;
  std::vector<Launch> all;
  all.reserve(nodes_.size());
  for (const std::string& node : nodes_) {
    all.push_back({node,
                   {{"srun", "--jobid=" + job_, "--nodelist=" + node, "--nodes=1", "--ntasks=1",
                     "--whole", "--overlap", "--cpu-bind=none", "--mpi=none", "--export=ALL",
                     "--job-name=assay-worker", program, "worker"},
                    "",
                    env}});
  }
  return all;
}

}  // namespace assay::cluster
