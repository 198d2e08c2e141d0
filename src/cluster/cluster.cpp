#include "cluster/cluster.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <random>

#include "sys/machine.hpp"
#include "sys/parallel.hpp"
#include "sys/path.hpp"

namespace assay::cluster {
namespace {

// A host that is named twice gets two workers.
std::vector<Launch> ssh_launches(const ClusterOptions& options, const std::string& program) {
  std::vector<Launch> launches;
  std::map<std::string, std::size_t> uses;
  for (const std::string& host : options.ssh_hosts) {
    Command command{{"ssh", "-T", "-oBatchMode=yes"}};
    if (!options.ssh_command.empty())
      command.argv = {"/bin/sh", "-c", options.ssh_command + R"( "$@")", "sh"};
    command.argv.insert(command.argv.end(), {host, fmt::format("{} worker", shell_quote(program))});
    const std::size_t use = ++uses[host];
    launches.push_back({use == 1 ? host : fmt::format("{}#{}", host, use), std::move(command)});
  }
  return launches;
}

bool describes_machine(std::string_view name) {
  static constexpr auto starts =
      std::to_array<std::string_view>({"SLURM", "SSH_", "XDG_", "DBUS_"});
  static constexpr auto names =
      std::to_array<std::string_view>({"DISPLAY", "HOME", "HOSTNAME", "LOGNAME", "TMPDIR", "USER",
                                       "WAYLAND_DISPLAY", "XAUTHORITY"});
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return name.starts_with(start); }) ||
         std::ranges::count(names, name) != 0 || name.ends_with("_VISIBLE_DEVICES");
}

Welcome welcome_for(const ClusterOptions& options, const SharedRun& run) {
  Welcome welcome{.folder = start_folder(),
                  .run_folder = run.folder,
                  .options = run.options,
                  .slots = options.slots,
                  .token_file = join(run.folder, "token"),
                  .token = std::to_string(std::random_device()()),
                  .root = run.root};
  Content(welcome.token).save_as(welcome.token_file);
  struct stat root{};
  if (!is_within(real_path(run.folder), run.root) && stat(run.root.c_str(), &root) == 0)
    welcome.root_inode = root.st_ino;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string name(text.substr(0, text.find('=')));
    if (name != text && !describes_machine(name)) welcome.env[name] = text.substr(name.size() + 1);
  }
  return welcome;
}

}  // namespace

Cluster::Cluster(const ClusterOptions& options, const SharedRun& run, const std::stop_token& stop,
                 const Warn& tell, const Warn& warn) {
  const std::string& program = options.program.empty() ? own_program() : options.program;
  if (options.slurm.nodes != 0)
    allocation_.emplace(options.slurm, join(run.folder, "salloc.log"), stop, tell, warn);
  const std::vector<Launch> launches =
      allocation_ ? allocation_->launches(program) : ssh_launches(options, program);
  const Welcome common = welcome_for(options, run);
  allow_open_files(4 * launches.size());
  for (const Launch& launch : launches)
    nodes_.emplace_back(launch, fmt::format("{}/worker{}.log", run.folder, nodes_.size() + 1),
                        options.patience, warn);

  const auto abandon_all = [this] {
    for (Node& node : nodes_) node.abandon();
  };
  const std::stop_callback on_stop(stop, abandon_all);
  std::once_flag first_problem;
  std::string problem;
  in_parallel(nodes_.size(), [&](std::size_t i) {
    Welcome welcome = common;
    welcome.host = {nodes_[i].name(), i == 0};
    try {
      nodes_[i].ask<Done>(std::move(welcome));
    } catch (const Error& error) {
      std::call_once(first_problem, [&] {
        problem = fmt::format("cannot use the worker on {}: {}", nodes_[i].name(), error.what());
      });
      abandon_all();
    }
  });
  if (!problem.empty() && !stop.stop_requested()) throw Error(problem);
}

// So that they end together, and not one after another.
Cluster::~Cluster() {
  for (Node& node : nodes_) node.dismiss();
}

}  // namespace assay::cluster
