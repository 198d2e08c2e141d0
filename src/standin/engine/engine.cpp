#include "standin/engine/engine.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "boards/keys.hpp"
#include "boards/rack.hpp"
#include "boards/usb.hpp"
#include "formats/all_formats.hpp"
#include "formats/board/suite_file.hpp"
#include "formats/board/test_case.hpp"
#include "session/session.hpp"
#include "standin/engine/report.hpp"
#include "suite/candidate.hpp"
#include "suite/comment_settings.hpp"
#include "suite/project.hpp"
#include "sys/machine.hpp"
#include "sys/path.hpp"

namespace assay::engine {
namespace {

// In the order in which they were named.
std::vector<Test> tests_of(const EngineOptions& options, const Settings& settings) {
  board::CaseMarks marks;
  for (const auto& [key, names] : options.marks) {
    for (const std::string& name : names)
      marks.add(key, name, start_folder(), fmt::format("--{}", key), warn);
  }
  const auto shared = std::make_shared<const Settings>(settings);
  const auto file = [&](const std::string& name) {
    const std::string path = absolute_path(name);
    return Test{TestId(relative_path(path, settings.root)), path,
                std::string(board_format().name()), "", shared};
  };
  std::vector<Test> all;
  for (const std::string& name : options.cases) board::add_case(file(name), marks, all, warn);
  for (const std::string& folder : options.folders) {
    for (const std::string& path : board::cases_in(absolute_path(folder), warn))
      board::add_case(file(path), marks, all, warn);
  }
  for (const std::string& name : options.suites) board::add_suite(file(name), marks, all, warn);

  // A case that is named again within its scope is one test. Under other options it is another.
  std::set<TestId> ids;
  std::vector<Test> tests;
  for (Test& test : all) {
    if (test.entry && ids.contains(test.id)) name_by_container(test);
    if (ids.insert(test.id).second) lay_comment_settings(tests.emplace_back(std::move(test)));
  }
  if (tests.empty())
    throw Error("no tests found: name some with --test-cases, --test-dirs or --test-suites");
  return tests;
}

}  // namespace

Settings lone_settings(const Project& project, const Layer& flags) {
  Texts usb_ids;
  for (const Suite& suite : project.suites) {
    Settings own;
    lay(suite.section.layer, own);
    std::ranges::copy(board::board_keys.usb_ids.of(own), std::back_inserter(usb_ids));
  }
  Settings settings{.root = project.root};
  board::board_keys.usb_ids.set(settings, std::move(usb_ids));
  lay(flags, settings);
  return settings;
}

int run(const EngineOptions& options) {
  const Project project = load_project();
  Settings settings = lone_settings(project, options.settings);
  std::vector<Test> tests = tests_of(options, settings);
  // The report starts with the ports, so they are looked for before the run would do it.
  const auto needs_board = [](const Test& test) {
    return core_keys.skip.of(test).empty() && board::boards_needed(test) != 0;
  };
  if (board::board_keys.ports.of(settings).empty() && !board::uses_interpreter(settings) &&
      std::ranges::any_of(tests, needs_board)) {
    board::board_keys.ports.set(settings, board::find_boards(settings, warn));
    if (board::board_keys.ports.of(settings).empty()) throw Error(board::no_board_found);
    for (Test& test : tests)
      board::board_keys.ports.set(own_settings(test), board::board_keys.ports.of(settings));
  }

  const int fd = options.reports.terminal_fd();
  Screen screen = screen_of(fd);
  screen.colour = screen.colour && options.colour;
  Page page(fd, screen);
  draw_options(page, settings, tests);
  return run_session(tests, {.run = {.jobs = usable_cores(), .state_folder = options.state_folder},
                             .in_order = true,
                             .retention = project.retention,
                             .reports = options.reports,
                             .accept_flags = options.accept_flags,
                             .report =
                                 [&](const TerminalOptions& terminal) {
                                   return std::make_unique<EngineReport>(page, tests, terminal);
                                 },
                             .exit_with_count = true});
}

}  // namespace assay::engine
