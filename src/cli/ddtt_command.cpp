// assay ddtt check, assay ddtt stubs
#include <unistd.h>

#include <set>

#include "cli/commands.hpp"
#include "cli/setting_flags.hpp"
#include "formats/all_formats.hpp"
#include "formats/ddtt/inspect.hpp"
#include "formats/ddtt/keys.hpp"
#include "formats/ddtt/skeleton.hpp"
#include "report/report_file.hpp"
#include "report/result_view.hpp"
#include "store/state_folder.hpp"
#include "suite/discover.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "sys/supervisor.hpp"

namespace assay::cli {
namespace {

struct DdttCommandFlags {
  SettingFlags settings;
  std::vector<std::string> paths;
  std::string output = "-";
};

// A named grammar stands as a test too, and so gets the flags' library path.
std::vector<Test> ddtt_files(const DdttCommandFlags& flags) {
  const Project project = load_project();
  return discover(project, {.paths = flags.paths,
                            .format = std::string(ddtt_format().name()),
                            .flags = flags.settings.layer(),
                            .state_folder = join(project.root, default_state_folder),
                            .warn = warn});
}

int check_ddtt(const DdttCommandFlags& flags) {
  const std::vector<Test> tests = ddtt_files(flags);
  const Supervisor supervisor(Supervisor::Leftovers::end);
  Page errors(STDERR_FILENO);
  std::set<std::string> seen;  // scripts share grammars, and so their faults
  for (const Test& test : tests) {
    for (const Diagnostic& problem : ddtt::problems_of(test, supervisor.stop_token())) {
      if (seen.insert(to_string(problem)).second) draw_error(errors, problem);
    }
    errors.flush();
    if (supervisor.interruption() != 0) return exit_code_after(supervisor.interruption());
  }
  Page(STDOUT_FILENO)
      .line(fmt::format("{} checked, {}", count_of(tests.size(), "file"),
                        count_of(seen.size(), "error")));
  return seen.empty() ? 0 : 1;
}

int write_stubs(const DdttCommandFlags& flags) {
  if (is_folder(flags.paths.front()))
    throw Error(flags.paths.front() + ": expected a grammar, not a folder");
  if (flags.output != "-" && is_file(flags.output)) {
    throw Error(flags.output + " exists, and may hold your work; remove it first");
  }
  write_report(flags.output, ddtt::skeleton_of(ddtt::grammar_of(ddtt_files(flags).front())));
  return 0;
}

}  // namespace

Action ddtt_command(CLI::App& app) {
  auto flags = std::make_shared<DdttCommandFlags>();
  app.require_subcommand(1);

  CLI::App* check =
      app.add_subcommand("check", "Find faults in scripts and grammars, and call nothing");
  check->add_option("paths", flags->paths, "Scripts, grammars, or folders to search for scripts")
      ->type_name("PATH");
  flags->settings.declare(*check, ddtt::ddtt_keys.lib_path);
  check->footer("Example: assay ddtt check --lib-path build tests/");

  CLI::App* stubs = app.add_subcommand("stubs", "Write a C++ skeleton of a grammar's stubs");
  stubs->add_option("grammar", flags->paths, "The grammar")
      ->type_name("FILE")
      ->required()
      ->expected(1)
      ->allow_extra_args(false);
  stubs->add_option("-o,--output", flags->output, "A new file (default: standard output)")
      ->type_name("FILE");
  flags->settings.declare(*stubs, ddtt::ddtt_keys.lib_path);
  stubs->footer("Example: assay ddtt stubs FILES.GRA -o stubs.cpp");

  app.footer("Example: assay ddtt check");
  return [flags, check] { return check->parsed() ? check_ddtt(*flags) : write_stubs(*flags); };
}

}  // namespace assay::cli
