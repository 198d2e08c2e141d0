#include "session/building.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "fleet/station.hpp"
#include "formats/launch.hpp"
#include "report/page.hpp"
#include "settings/core_keys.hpp"
#include "suite/stand_ins.hpp"
#include "suite/suite_tests.hpp"
#include "sys/job_server.hpp"
#include "sys/path.hpp"
#include "sys/process.hpp"
#include "sys/supervisor.hpp"

namespace assay {
namespace {

// A build may bring new tests, which may need another.
constexpr int most_build_rounds = 3;

// If `quietly`, its output is shown only if it fails.
void run_build(Command command, bool quietly = false) {
  close_stations();  // they may have seen the files as they were
  command.env.merge(with_strict_make());
  const std::string text = command_text(command);
  if (!quietly) Page(STDERR_FILENO).line("$ " + clip(text, 300), Ink::dim);
  const Sink show = [](std::string_view bytes) { Page(STDERR_FILENO).put_stream(bytes); };
  std::string held;
  const Supervisor supervisor(Supervisor::Leftovers::end);
  const Ending ending =
      run_piped(command, {quietly ? appending_to(held) : show}, {.stop = supervisor.stop_token()});
  if (!ending.succeeded()) show(held);
  if (supervisor.interruption() != 0) throw Interrupted{supervisor.interruption()};
  if (!ending.succeeded())
    throw Error(fmt::format("the build failed, so no test ran: `{}` {}", clip(text, 300),
                            ending_text(ending)));
}

// False if there is none.
bool run_suite_commands(const Project& project, const Selection& selection) {
  std::set<std::pair<Texts, EnvChanges>> done;
  for (const Test& suite : selected_suites(project, selection)) {
    const Command command = build_command_of(suite);
    if (!command.argv.empty() && done.emplace(command.argv, command.env).second) run_build(command);
  }
  return !done.empty();
}

bool builds_itself(const Test& test, const BuildRequest& request) {
  const CommandLine& key = core_keys.build.of(test);
  return is_of_build_folder(test) && key.empty() && request.command.empty() &&
         (request.given || key.shell);
}

using TestsByFolder = std::vector<std::pair<const BuildFolder*, std::vector<Test>>>;

TestsByFolder by_folder(std::span<const Test> tests, BuildFolders& folders,
                        const std::function<bool(const Test&)>& counts) {
  TestsByFolder groups;
  for (const Test& test : tests) {
    if (!counts(test)) continue;
    const BuildFolder* folder = &folders.of(test);
    auto group = std::ranges::find(groups, folder, &TestsByFolder::value_type::first);
    if (group == groups.end()) group = groups.insert(group, {folder, {}});
    if (test.ties) group->second.push_back(test);
  }
  return groups;
}

void warn_of_staleness(const BuildFolder& folder, std::string_view advice) {
  if (const std::string sign = folder.sign_of_staleness(); !sign.empty()) {
    warn(fmt::format("{} is out of date, so old programs may be tested: {}; {}",
                     folder.path == start_folder() ? "this build folder" : shown_path(folder.path),
                     sign, advice));
  }
}

// Returns the labels of the tests that it has built for.
std::set<std::string> build_folders(const TestsByFolder& groups, std::size_t jobs) {
  std::set<std::string> labels;
  for (const auto& [folder, tests] : groups) {
    std::set<std::size_t> numbers;
    for (const Test& test : tests) {
      labels.insert(label(test));
      numbers.insert(test.ties->number);
    }
    const bool all = numbers.size() == folder->entries.size();
    for (const Command& command :
         folder->build_commands(all ? std::span<const Test>() : tests, jobs))
      run_build(command);
    if (!folder->can_build())
      warn(
          fmt::format("nothing was built for {}, so old programs may be tested; give a command, as "
                      "in --build=make",
                      shown_path(folder->path)));
    if (!all && !tests.empty() && !folder->knows_what_tests_need())
      warn_of_staleness(*folder, "only the targets that the selected tests name were built");
  }
  return labels;
}

}  // namespace

bool is_build_wanted(const Project& project, const BuildRequest& request) {
  return request.given || std::ranges::any_of(selected_suites(project, {}), [](const Test& suite) {
           return core_keys.build.is_set(*suite.settings);
         });
}

Command build_command_of(const Test& test) {
  const CommandLine& line = core_keys.build.of(test);
  if (line.empty()) return {};
  Command command = side_command(line, test, {});
  for (const char* name : {"TEST_WINVER", "TEST_VARIANT", "TEST_BATCH"}) command.env.erase(name);
  return command;
}

std::vector<Test> tests_as_built(const TestFinder& find) {
  BuildFolders folders;
  return find(folders);
}

std::vector<Test> built_tests(const Project& project, const Selection& selection,
                              const BuildRequest& request, const TestFinder& find) {
  bool ran_command = !request.command.empty();
  if (ran_command) {
    Command command;
    command.set_script(request.command);
    run_build(command);
  } else {
    ran_command = run_suite_commands(project, selection);
  }
  const auto is_ours = [&](const Test& test) { return builds_itself(test, request); };
  std::set<std::string> built;
  for (int round = 0;; ++round) {
    BuildFolders folders;
    // The project's own files may have changed, and with them its tests and targets.
    if (round == 0) {
      folders.call_on_opening([&](const Test& container, const BuildFolder& folder) {
        const Command command = is_ours(container) ? folder.refresh_command() : Command();
        if (!command.argv.empty()) run_build(command, true);
        return !command.argv.empty();
      });
    }
    std::vector<Test> tests;
    try {
      tests = find(folders);
    } catch (const Error&) {
      // The test that is asked for may be known only once its program is built.
      const TestsByFolder whole = by_folder(folders.containers(), folders, is_ours);
      if (round != 0 || whole.empty()) throw;
      build_folders(whole, request.jobs);
      continue;
    }
    const auto is_unbuilt = [&](const Test& test) {
      return is_ours(test) && !built.contains(label(test));
    };
    if (round < most_build_rounds && std::ranges::any_of(tests, is_unbuilt)) {
      built.merge(build_folders(by_folder(tests, folders, is_ours), request.jobs));
      continue;
    }
    if (request.given && !ran_command && built.empty() && !tests.empty())
      throw Error(
          "--build needs a command, since no selected test is in a build folder: --build=make, "
          "say");
    std::set<const BuildFolder*> seen;
    for (const Test& test : tests) {
      if (!test.ties || is_ours(test) || !seen.insert(&folders.of(test)).second) continue;
      const bool had_command = !request.command.empty() || !core_keys.build.of(test).empty();
      warn_of_staleness(folders.of(test),
                        had_command ? "the build command left it so" : "add --build");
    }
    return tests;
  }
}

}  // namespace assay
