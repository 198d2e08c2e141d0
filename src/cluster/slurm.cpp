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

// srun reads these as options. salloc and sbatch set many of them to describe the whole job, which
// a step on one node cannot have.
constexpr std::string_view step_variables =
    // Tasks and their places
    "SLURM_NTASKS_PER_NODE SLURM_NTASKS_PER_SOCKET SLURM_NTASKS_PER_CORE SLURM_NTASKS_PER_GPU "
    "SLURM_NTASKS_PER_TRES SLURM_DISTRIBUTION SLURM_DIST_PLANESIZE SLURM_HOSTFILE "
    "SLURM_ARBITRARY_NODELIST SLURM_CONSTRAINT "
    // CPUs and memory
    "SLURM_CPUS_PER_TASK SRUN_CPUS_PER_TASK SLURM_CPUS_PER_GPU SLURM_THREADS_PER_CORE "
    "SLURM_NCORES_PER_SOCKET SLURM_NSOCKETS_PER_NODE SLURM_HINT SLURM_CPU_BIND SLURM_EXACT "
    "SLURM_EXCLUSIVE SLURM_OVERCOMMIT SLURM_MEM_PER_NODE SLURM_MEM_PER_CPU SLURM_MEM_PER_GPU "
    "SLURM_MEM_BIND "
    // GPUs and other resources
    "SLURM_GPUS SLURM_GPUS_PER_NODE SLURM_GPUS_PER_SOCKET SLURM_GPUS_PER_TASK SLURM_GPU_BIND "
    "SLURM_GRES SLURM_GRES_FLAGS SLURM_STEP_GRES SLURM_TRES_PER_TASK SLURM_TRES_BIND "
    "SLURM_RESV_PORTS "
    // How the worker starts, how long it lives, and what passes through it
    "SLURM_BCAST SLURM_SRUN_MULTI SLURM_REMOTE_CWD SLURM_WORKING_DIR SLURM_TIMELIMIT "
    "SLURM_LABELIO SLURM_UNBUFFEREDIO SLURM_STDINMODE SLURM_STDOUTMODE SLURM_STDERRMODE";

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

std::vector<std::string> host_names(std::string_view node_list) {
  const std::string text = output_of({{"scontrol", "show", "hostnames", std::string(node_list)}});
  const std::vector<std::string_view> names = split_words(text);
  return {names.begin(), names.end()};
}

// The value of NAME= in what scontrol shows; empty if there is none.
std::string_view field_of(std::string_view text, std::string_view name) {
  for (std::string_view word : split_words(text)) {
    if (consume(word, name) && consume(word, "=")) return word;
  }
  return {};
}

// From what the job holds on a node, such as "gpu:a100:2(IDX:0,3),gpu:t4:1(IDX:4)".
std::string gpu_option(std::string_view held) {
  std::uint64_t gpus = 0;
  for (const std::string_view item : split_words(held, ",()")) {
    std::string_view count = item.substr(item.rfind(':') + 1);
    if (item.starts_with("gpu:")) gpus += consume_number(count).value_or(0);
  }
  return gpus == 0 ? "--gres=none" : fmt::format("--gpus={}", gpus);
}

// A step inherits the job's --gpus even without SLURM_GPUS, and one node may not have that many.
// So in such a job, each node's step must ask for the node's share.
std::map<std::string, std::string> gpu_options(const std::string& job) {
  const std::string details = output_of({{"scontrol", "--details", "show", "job", job}});
  std::map<std::string, std::string> options;
  if (!contains(field_of(details, "TresPerJob"), "gpu")) return options;
  for (const std::string_view line : split_lines(details)) {
    if (!trim(line).starts_with("Nodes=")) continue;
    for (const std::string& node : host_names(field_of(line, "Nodes")))
      options[node] = gpu_option(field_of(line, "GRES"));
  }
  return options;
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
  nodes_ = host_names(node_list);
  nodes_.resize(std::min(nodes_.size(), request.nodes));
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
  if (nodes_.empty()) return {};
  const std::map<std::string, std::string> gpus = gpu_options(job_);
  EnvChanges env;
  for (const std::string_view name : split_words(step_variables)) env.emplace(name, std::nullopt);
  std::vector<Launch> all;
  all.reserve(nodes_.size());
  for (const std::string& node : nodes_) {
    std::vector<std::string> argv{"srun",
                                  "--jobid=" + job_,
                                  "--nodelist=" + node,
                                  "--nodes=1",
                                  "--ntasks=1",
                                  "--whole",
                                  "--overlap",
                                  "--cpu-bind=none",
                                  "--mpi=none",
                                  "--export=ALL",
                                  "--job-name=assay-worker"};
    if (gpus.contains(node)) argv.push_back(gpus.at(node));
    argv.insert(argv.end(), {program, "worker"});
    all.push_back({node, {std::move(argv), "", env}});
  }
  return all;
}

}  // namespace assay::cluster
