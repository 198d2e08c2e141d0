#include "cli/cli.hpp"

#include <unistd.h>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/program_arguments.hpp"
#include "cli/report_flags.hpp"
#include "diagnosis/crash_tracer.hpp"
#include "fleet/station.hpp"
#include "report/result_view.hpp"
#include "suite/path_argument.hpp"
#include "sys/command.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "sys/supervisor.hpp"
#include "target/guest/init.hpp"
#include "target/guest/messages.hpp"

namespace assay::cli {
namespace {

constexpr int could_not_start = 2;

bool names_test(const std::string& word) { return names_path(word) && !is_folder(word); }

// A first word that is no command is a path or a flag for `run`, unless it looks like a slip.
void supply_default_command(const CLI::App& app, std::vector<std::string>& arguments) {
  const std::string first = arguments.empty() ? "" : arguments.front();
  if (first.starts_with('-') && app.get_option_no_throw(first) != nullptr) return;
  std::vector<std::string_view> names;
  for (const CommandEntry& command : commands()) names.push_back(command.name);
  // A project may have a folder of such a name, which it ran before there was that command.
  const bool is_folder_meant =
      (first == "debug" || first == "why") && names_path(first) &&
      std::none_of(arguments.begin() + 1, arguments.end(), [](const std::string& word) {
        return word == "--help" || word == "-h" || names_test(word);
      });
  if (std::ranges::count(names, first) != 0 && !is_folder_meant) return;
  const Nearest guess = nearest(first, names);
  if (guess.distance <= 2 && !first.starts_with('-') && !names_path(first)) {
    throw Error(
        fmt::format("{}: no such command, file or folder; is it `assay {}`?", first, guess.word));
  }
  arguments.insert(arguments.begin(), "run");
}

// Without a command, that flag asks bisect for what it does anyway. CLI11 cannot be told that the
// command is optional, since it would then swallow a `--` that follows.
void drop_bare_build_flag(std::vector<std::string>& arguments) {
  const auto end = std::ranges::find(arguments, "--");
  const auto flag = std::find(arguments.begin(), end, "--build");
  if (flag == end) return;
  const std::string_view next = flag + 1 == end ? "-" : std::string_view(flag[1]);
  if (next.starts_with('-') || looks_like_entry(next)) arguments.erase(flag);
}

int dispatch_command(std::vector<std::string> arguments) {
  const bool called_as_prove = !arguments.empty() && file_name(arguments.front()) == "prove";
  if (!arguments.empty()) arguments.erase(arguments.begin());
  if (!arguments.empty() && arguments.front() == tracer_flag)
    return run_tracer(std::span(arguments).subspan(1));
  if (!arguments.empty() && arguments.front() == guest_flag) return be_guest();
  note_own_arguments(arguments);
  if (called_as_prove) return prove_command(std::move(arguments));

  CLI::App app;
  declare_program(app);
  supply_default_command(app, arguments);
  if (arguments.front() == "prove") return prove_command({arguments.begin() + 1, arguments.end()});
  if (arguments.front() == "bisect") drop_bare_build_flag(arguments);
  const Action action = declare_command(app, arguments.front());
  if (arguments.front() == "run" || arguments.front() == "list" || arguments.front() == "debug")
    spell_out_case_flags(*app.get_subcommand(arguments.front()), arguments);
  const ReportFiles reports = report_files(arguments);
  if (action && app.get_subcommand(arguments.front())->get_option_no_throw("--junit") != nullptr)
    discard_old_reports(reports);
  try {
    std::ranges::reverse(arguments);  // CLI11 takes them last first
    app.parse(arguments);
  } catch (const CLI::Success& done) {
    return app.exit(done);
  } catch (const CLI::ParseError& error) {
    throw Error(fmt::format("{}; see --help", error.what()));
  }
  refuse_reports_over_tests(reports);
  return action();
}

}  // namespace

int main(std::vector<std::string> arguments) {
  occupy_standard_streams();
  Page errors(STDERR_FILENO);
  try {
    const struct Logout {
      ~Logout() {
        close_stations();
      }  // NOLINT(bugprone-exception-escape): only for lack of threads
    } logout;
    return dispatch_command(std::move(arguments));
  } catch (const Interrupted& interrupted) {
    return exit_code_after(interrupted.signal);
  } catch (const Error& error) {
    draw_error(errors, error.diagnostic());
  } catch (const std::exception& error) {
    draw_error(errors, {.message = error.what()});
  }
  return could_not_start;
}

}  // namespace assay::cli
