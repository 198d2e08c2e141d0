#include "cli/cli.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "cli/commands.hpp"
#include "report/result_view.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::cli {
namespace {

constexpr int could_not_start = 2;

struct CommandEntry {
  std::string_view name;
  const char* description;
  Action (*declare)(CLI::App&);
};

constexpr auto commands = std::to_array<CommandEntry>({
    {"run", "Find tests and run them (the default)", run_command},
    {"list", "Show what would run", list_command},
    {"accept", "Make the last run's output the reference, or a known bug", accept_command},
    {"review", "Step through the last run's differences", review_command},
    {"show", "Show a stored run, or a test's result in it", show_command},
    {"history", "List the stored runs, or a test's results", history_command},
    {"flaky", "List the tests whose verdict changes by itself", flaky_command},
    {"report", "Write the reports of a stored run, or compare two", report_command},
    {"bisect", "Find the commit that broke a test", bisect_command},
    {"daily", "Test a clean copy of the sources, and mail the result", daily_command},
    {"coverage", "Show which tests cover an API, and which APIs have none", coverage_command},
    {"boards", "List the attached boards", boards_command},
    {"engine", "Run board tests with the Test Engine's flags, report and exit code",
     engine_command},
    {"ddtt", "Check DDTT scripts, or write stubs for a grammar", ddtt_command},
    {"prove", "Run TAP tests with prove's flags, output and exit codes", nullptr},
});

// A first word that is no command is a path or a flag for `run`, unless it looks like a slip.
void supply_default_command(std::vector<std::string>& arguments) {
  const std::string first = arguments.empty() ? "" : arguments.front();
  if (first == "-h" || first == "--help" || first == "--version" || first == "--include-dir" ||
      first == "--device-dir")
    return;
  std::vector<std::string_view> names;
  names.reserve(commands.size());
  for (const CommandEntry& command : commands) names.push_back(command.name);
  if (std::ranges::count(names, first) != 0) return;
  const Nearest guess = nearest(first, names);
  if (guess.distance <= 2 && !first.starts_with('-') && !exists(first)) {
    throw Error(
        fmt::format("{}: no such command, file or folder; is it `assay {}`?", first, guess.word));
  }
  arguments.insert(arguments.begin(), "run");
}

int dispatch_command(std::vector<std::string> arguments) {
  const bool called_as_prove = !arguments.empty() && file_name(arguments.front()) == "prove";
  if (!arguments.empty()) arguments.erase(arguments.begin());
  if (called_as_prove) return prove_command(std::move(arguments));
  supply_default_command(arguments);
  if (arguments.front() == "prove") return prove_command({arguments.begin() + 1, arguments.end()});

  CLI::App app("A fast runner for regression tests.", "assay");
  app.set_version_flag("--version", version_line);
  app.add_flag_callback(
      "--include-dir", [] { throw CLI::CallForVersion(include_folder(), 0); },
      "Print the folder that holds assay/test.h, test.sh and ddtt.hpp");
  app.add_flag_callback(
      "--device-dir", [] { throw CLI::CallForVersion(device_folder(), 0); },
      "Print the folder that holds the device grammars and their scripts");
  app.require_subcommand(0, 1);
  Action action;
  for (const CommandEntry& command : commands) {
    CLI::App* sub = app.add_subcommand(std::string(command.name), command.description);
    if (command.name == arguments.front()) action = command.declare(*sub);
  }
  try {
    std::ranges::reverse(arguments);  // CLI11 takes them last first
    app.parse(arguments);
  } catch (const CLI::Success& done) {
    return app.exit(done);
  } catch (const CLI::ParseError& error) {
    throw Error(fmt::format("{}; see --help", error.what()));
  }
  return action();
}

}  // namespace

int main(std::vector<std::string> arguments) {
  occupy_standard_streams();
  Page errors(STDERR_FILENO);
  try {
    return dispatch_command(std::move(arguments));
  } catch (const Error& error) {
    draw_error(errors, error.diagnostic());
  } catch (const std::exception& error) {
    draw_error(errors, {.message = error.what()});
  }
  return could_not_start;
}

}  // namespace assay::cli
