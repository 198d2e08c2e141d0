// Each command lives in a file of its own. It declares its flags, and returns what to do with them.
#pragma once

#include <CLI/App.hpp>
#include <functional>

namespace assay::cli {

// Returns the exit code.
using Action = std::function<int()>;

Action run_command(CLI::App& app);
Action list_command(CLI::App& app);
Action accept_command(CLI::App& app);
Action review_command(CLI::App& app);
Action show_command(CLI::App& app);
Action history_command(CLI::App& app);
Action flaky_command(CLI::App& app);
Action report_command(CLI::App& app);
Action bisect_command(CLI::App& app);
Action daily_command(CLI::App& app);
Action coverage_command(CLI::App& app);
Action boards_command(CLI::App& app);
Action engine_command(CLI::App& app);
Action ddtt_command(CLI::App& app);

// prove's flags follow other rules, so it takes its arguments as they are.
int prove_command(std::vector<std::string> arguments);

inline constexpr const char* version_line = "assay " ASSAY_VERSION;

}  // namespace assay::cli
