// assay debug
#include <fmt/format.h>

#include "cli/build_flag.hpp"
#include "cli/named_tests.hpp"
#include "cli/setting_flags.hpp"
#include "cli/shared_flags.hpp"
#include "formats/registry.hpp"
#include "session/debugging.hpp"
#include "sys/machine.hpp"

namespace assay::cli {
namespace {

struct DebugFlags {
  SelectionFlags selection;
  SettingFlags settings;
  BuildFlag build;
  std::string debugger = "gdb";
};

int debug(DebugFlags& flags) {
  flags.selection.add_paths(flags.settings.take_paths());
  flags.selection.add_paths(flags.build.take_paths());
  const Texts debugger = plain_words_of(flags.debugger);
  if (debugger.empty() || find_program({debugger}).empty())
    throw Error(
        fmt::format("cannot find the debugger {}; install it, or name another with --debugger",
                    flags.debugger));
  const Project project = load_project();
  const Selection selection = flags.selection.selection(project);
  BuildRequest request = flags.build.request();
  request.jobs = usable_cores();
  const std::vector<Test> tests =
      built_tests(project, selection, request, [&](BuildFolders& folders) {
        return flags.selection.tests(project, flags.settings.layer(), &folders);
      });
  Test test = tests[only_named(tests, selection, project.root, "debug")];
  core_keys.wrap.unset(own_settings(test));
  return debug_test(test, debugger, selection.state_folder);
}

}  // namespace

Action debug_command(CLI::App& app) {
  auto flags = std::make_shared<DebugFlags>();
  flags->selection.declare(app);
  flags->settings.declare(app, all_keys());
  flags->build.declare(app);
  app.add_option("--debugger", flags->debugger,
                 "A gdb, with any arguments of its own (default: gdb)")
      ->type_name("COMMAND");
  app.footer("Example: assay debug t/parse.t");
  return [flags] { return debug(*flags); };
}

}  // namespace assay::cli
