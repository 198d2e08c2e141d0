// assay debug
#include <fmt/format.h>

#include "cli/setting_flags.hpp"
#include "cli/shared_flags.hpp"
#include "formats/registry.hpp"
#include "session/debugging.hpp"
#include "suite/path_argument.hpp"

namespace assay::cli {
namespace {

struct DebugFlags {
  SelectionFlags selection;
  SettingFlags settings;
  std::string debugger = "gdb";
};

// A selection also holds the tests that the named one relies on.
const Test& only_test(std::span<const Test> tests, const Selection& selection,
                      const std::string& root) {
  std::vector<const Test*> named;
  for (const Test& test : tests) {
    const auto names_it = [&](const std::string& path) {
      return path_argument_of(path, root).covers(test);
    };
    if (selection.paths.empty() || std::ranges::any_of(selection.paths, names_it))
      named.push_back(&test);
  }
  if (named.size() == 1) return *named.front();
  if (named.empty()) throw Error("there is no such test to debug");
  const Test& first = *named.front();
  throw Error(
      fmt::format("debug takes one test, and this selects {}; name one, as in `assay debug {}{}`",
                  named.size(), first.variant.empty() ? "" : "--variant " + first.variant + " ",
                  shell_quote(argument_for(first))));
}

int debug(DebugFlags& flags) {
  flags.selection.add_paths(flags.settings.take_paths());
  const Texts debugger = plain_words_of(flags.debugger);
  if (debugger.empty() || find_program({debugger}).empty())
    throw Error(
        fmt::format("cannot find the debugger {}; install it, or name another with --debugger",
                    flags.debugger));
  const Project project = load_project();
  const Selection selection = flags.selection.selection(project);
  const std::vector<Test> tests = flags.selection.tests(project, flags.settings.layer());
  Test test = only_test(tests, selection, project.root);
  core_keys.wrap.unset(own_settings(test));
  return debug_test(test, debugger, selection.state_folder);
}

}  // namespace

Action debug_command(CLI::App& app) {
  auto flags = std::make_shared<DebugFlags>();
  flags->selection.declare(app);
  flags->settings.declare(app, all_keys());
  app.add_option("--debugger", flags->debugger,
                 "A gdb, with any arguments of its own (default: gdb)")
      ->type_name("COMMAND");
  app.footer("Example: assay debug t/parse.t");
  return [flags] { return debug(*flags); };
}

}  // namespace assay::cli
