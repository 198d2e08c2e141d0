#include "cli/commands.hpp"

#include <array>

#include "sys/path.hpp"

namespace assay::cli {

std::span<const CommandEntry> commands() {
  static constexpr auto all = std::to_array<CommandEntry>({
      {"run", "Find tests and run them (the default)", run_command},
      {"list", "Show what would run", list_command},
      {"init", "Write an assay.toml for the tests in this folder", init_command},
      {"accept", "Make the last run's output the reference, or a known bug", accept_command},
      {"review", "Step through the last run's differences", review_command},
      {"show", "Show a stored run, or a test's result in it", show_command},
      {"debug", "Start a test under gdb, with its real command, folder and environment",
       debug_command},
      {"why", "Say why `run --affected` would select a test, or would not", why_command},
      {"history", "List the stored runs, or a test's results", history_command},
      {"flaky", "List the tests whose verdict changes by itself, or find out why one does",
       flaky_command},
      {"report", "Write the reports of a stored run, compare two, or join shards", report_command},
      {"bisect", "Find the commit that broke a test", bisect_command},
      {"daily", "Test a clean copy of the sources, and mail the result", daily_command},
      {"coverage", "Show which tests cover an API, and which APIs have none", coverage_command},
      {"boards", "List the attached boards", boards_command},
      {"engine", "Run board tests with the Test Engine's flags, report and exit code",
       engine_command},
      {"ddtt", "Check DDTT scripts, or write stubs for a grammar", ddtt_command},
      {"prove", "Run TAP tests with prove's flags, output and exit codes", describe_prove},
      {"worker", "Run the tests that --slurm or --ssh sends", worker_command},
      {"complete", "List the words that a shell may complete", complete_command, true},
      {"manual", "Write the manual pages of the commands", manual_command, true},
  });
  return all;
}

void declare_program(CLI::App& app) {
  app.name("assay")->description("A fast runner for regression tests")->require_subcommand(0, 1);
  app.set_version_flag("--version", version_line);
  app.add_flag_callback(
      "--include-dir", [] { throw CLI::CallForVersion(include_folder(), 0); },
      "Print the folder that holds assay/test.h, test.sh and ddtt.hpp");
  app.add_flag_callback(
      "--device-dir", [] { throw CLI::CallForVersion(device_folder(), 0); },
      "Print the folder that holds the device grammars and their scripts");
  app.footer("Example: assay t/");
  for (const CommandEntry& command : commands()) {
    CLI::App* sub = app.add_subcommand(std::string(command.name), command.description);
    if (command.hidden) sub->group("");
  }
}

Action declare_command(CLI::App& app, std::string_view name) {
  for (const CommandEntry& command : commands()) {
    if (command.name == name) return command.declare(*app.get_subcommand(std::string(name)));
  }
  return {};
}

std::vector<const CLI::App*> shown_commands(const CLI::App& app) {
  return app.get_subcommands([](const CLI::App* sub) { return !sub->get_group().empty(); });
}

}  // namespace assay::cli
