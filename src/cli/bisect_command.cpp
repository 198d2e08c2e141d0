// assay bisect
#include <unistd.h>

#include "cli/shared_flags.hpp"
#include "formats/launch.hpp"
#include "revisions/bisect.hpp"
#include "session/building.hpp"
#include "suite/path_argument.hpp"
#include "sys/path.hpp"

namespace assay::cli {
namespace {

struct BisectFlags {
  std::string test;
  std::string variant;
  BisectOptions options;
  std::string build;
  std::string state_dir;
};

int run_bisect(const BisectFlags& flags) {
  const Project project = load_project();
  BisectOptions options = flags.options;
  options.state_folder = state_folder_of(flags.state_dir, project.root);
  for (std::string& path : options.kept) path = absolute_path(path);
  BuildFolders folders;
  Selection selection{.paths = {flags.test},
                      .state_folder = options.state_folder,
                      .build_folders = &folders,
                      .warn = warn};
  if (!flags.variant.empty()) selection.variants = {flags.variant};
  std::vector<Test> tests = discover(project, selection);
  const PathArgument target = path_argument_of(flags.test, project.root);
  std::erase_if(tests, [&](const Test& test) { return !target.covers(test); });  // prerequisites
  if (tests.size() != 1) {
    throw Error(
        fmt::format("{} is {}, and bisect takes one; `assay list` shows their ids and variants",
                    flags.test, count_of(tests.size(), "test")));
  }
  const Test& test = tests.front();
  options.build.set_script(flags.build);
  if (flags.build.empty()) options.build = build_command_of(test);
  if (options.build.cwd.empty()) options.build.cwd = start_folder();
  if (test.ties) options.folder = &folders.of(test);
  Page page(STDOUT_FILENO);
  return bisect(test, options, page);
}

}  // namespace

Action bisect_command(CLI::App& app) {
  auto flags = std::make_shared<BisectFlags>();
  BisectOptions& options = flags->options;
  app.add_option("test", flags->test, "The test that fails")->type_name("TEST")->required();
  app.add_option("flags", options.run_flags, "After --, flags for `assay run`")->type_name("FLAG");
  app.add_option("--good", options.good,
                 "A revision at which it passes (default: the last at which it did)")
      ->type_name("REV");
  app.add_option("--bad", options.bad, "One at which it fails (default: HEAD)")->type_name("REV");
  app.add_option("--build", flags->build, "Builds a revision; one that does not build is skipped")
      ->type_name("[COMMAND]");
  app.add_option("--build-timeout", options.build_timeout,
                 "For each build (default: 3600; 0 is none)")
      ->type_name("SECONDS")
      ->check(CLI::NonNegativeNumber.description(""));
  add_repeatable(app, "--keep", options.kept, "PATH",
                 "Give every revision this file or folder as it is now");
  add_variant(app, flags->variant);
  add_state_dir(app, flags->state_dir);
  app.footer("Example: assay bisect t/parse.t --good v1.2 --build make -- --path build/bin");
  return [flags] { return run_bisect(*flags); };
}

}  // namespace assay::cli
