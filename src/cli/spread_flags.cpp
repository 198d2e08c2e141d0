#include "cli/spread_flags.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "cli/shared_flags.hpp"
#include "report/json_reader.hpp"
#include "report/page.hpp"
#include "suite/shard.hpp"

namespace assay::cli {
namespace {

std::optional<std::pair<std::size_t, std::size_t>> parse_shard(std::string_view text) {
  const auto number = consume_number(text);
  const auto count = consume(text, "/") ? consume_number(text) : std::nullopt;
  if (!number || !count || !text.empty() || *number == 0 || *number > *count) return std::nullopt;
  return std::pair(*number, *count);
}

Timings timings_in(const std::string& path, const std::string& root) {
  Timings timings;
  const RunResults run = read_run_json(path, root);
  for (std::size_t i = 0; i < run.tests.size(); ++i) {
    if (run.outcomes[i].status != Status::not_run)
      timings[label(run.tests[i])] = run.outcomes[i].seconds;
  }
  return timings;
}

}  // namespace

void WorkerFlags::declare(CLI::App& app) {
  auto* slurm =
      add_count(app, "--slurm", options_.slurm.nodes, "Run on so many nodes of a Slurm cluster")
          ->type_name("NODES");
  for (const auto& [flag, value] : {std::pair{"--partition", "NAME"},
                                    {"--time", "TIME"},
                                    {"--account", "NAME"},
                                    {"--cpus-per-task", "N"}})
    app.add_option(flag, passed_to_slurm_[flag], "Passed to Slurm's salloc")
        ->type_name(value)
        ->needs(slurm);
  add_repeatable(app, "--slurm-option", options_.slurm.options, "OPTION",
                 "Any other, as in --slurm-option=--qos=short")
      ->needs(slurm);
  const auto host_problem = [](const std::string& host) {
    return host.empty() || host.starts_with('-') ? "that is no host" : "";
  };
  auto* ssh = app.add_option("--ssh", options_.ssh_hosts, "Run on these machines, through ssh")
                  ->type_name("HOST")
                  ->delimiter(',')
                  ->check(host_problem)
                  ->excludes(slurm);
  app.add_option("--ssh-command", options_.ssh_command, "In the place of `ssh -T -oBatchMode=yes`")
      ->type_name("COMMAND")
      ->needs(ssh);
  app.add_option("--worker-program", options_.program,
                 "Where the workers find assay (default: at its path here)")
      ->type_name("PATH");
  app.add_option("--worker-patience", options_.patience,
                 "Give up a worker that is silent for so long (default: 15)")
      ->type_name("SECONDS")
      ->check(CLI::Range(1.0, 86400.0).description(""));
  for (CLI::Option* option : {slurm, ssh}) option->excludes("--interactive", "--show-windows");
}

std::vector<std::string> WorkerFlags::take_paths() { return take_tests(options_.ssh_hosts); }

cluster::ClusterOptions WorkerFlags::options() const {
  cluster::ClusterOptions options = options_;
  for (const auto& [flag, value] : passed_to_slurm_) {
    if (!value.empty()) options.slurm.options.push_back(fmt::format("{}={}", flag, value));
  }
  return options;
}

void ShardFlags::declare(CLI::App& app) {
  const auto problem = [](const std::string& text) {
    return parse_shard(text) ? "" : "it must be K/N, with K from 1 to N";
  };
  // What failed last differs from machine to machine.
  auto* shard = app.add_option("--shard", shard_, "Only part K of N, for a CI matrix")
                    ->type_name("K/N")
                    ->check(problem)
                    ->excludes("--failed");
  app.add_option("--timings", timings_, "Balance the shards by the times in this --json file")
      ->type_name("FILE")
      ->needs(shard);
}

std::optional<Shard> ShardFlags::narrow(std::vector<Test>& tests, const std::string& root) const {
  const auto part = parse_shard(shard_);
  if (!part) return std::nullopt;
  Shard shard = keep_shard(tests, part->first, part->second,
                           timings_.empty() ? Timings{} : timings_in(timings_, root));
  if (tests.empty() && shard.total != 0)
    Page(STDERR_FILENO)
        .line(fmt::format("shard {} has no tests: the other shards have them all", shard_));
  return shard;
}

}  // namespace assay::cli
