// Each command lives in a file of its own. It declares its flags, and returns what to do with them.
#pragma once

#include <CLI/App.hpp>
#include <functional>
#include <span>

#include "model/version.hpp"

namespace assay::cli {

// Returns the exit code.
using Action = std::function<int()>;

struct CommandEntry {
  std::string_view name;
  const char* description;
  Action (*declare)(CLI::App&);
  bool hidden = false;  // for other programs, and not for people
};

std::span<const CommandEntry> commands();

// The program's own flags, and the names of the commands.
void declare_program(CLI::App& app);
// Then the flags of one of them. Nothing if there is no such command.
Action declare_command(CLI::App& app, std::string_view name);
std::vector<const CLI::App*> shown_commands(const CLI::App& app);

Action run_command(CLI::App& app);
Action list_command(CLI::App& app);
Action init_command(CLI::App& app);
Action accept_command(CLI::App& app);
Action review_command(CLI::App& app);
Action show_command(CLI::App& app);
Action debug_command(CLI::App& app);
Action why_command(CLI::App& app);
Action history_command(CLI::App& app);
Action flaky_command(CLI::App& app);
Action report_command(CLI::App& app);
Action bisect_command(CLI::App& app);
Action daily_command(CLI::App& app);
Action coverage_command(CLI::App& app);
Action boards_command(CLI::App& app);
Action engine_command(CLI::App& app);
Action ddtt_command(CLI::App& app);
Action worker_command(CLI::App& app);
Action complete_command(CLI::App& app);
Action manual_command(CLI::App& app);

// prove's flags follow other rules, so it takes its arguments as they are.
int prove_command(std::vector<std::string> arguments);
// Only for the manual and for completion.
Action describe_prove(CLI::App& app);

}  // namespace assay::cli
