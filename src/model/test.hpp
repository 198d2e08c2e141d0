// One thing to run and judge, and what it needs before it may start.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/settings.hpp"

namespace assay {

// A place in an ordering: the test starts once every test at a lower stage of the sequence ended.
struct Step {
  std::string sequence;
  std::size_t stage = 0;
};

// How many there are of each resource.
using Counts = std::map<std::string, std::size_t>;

// A test gets all of this at once, or waits.
struct Needs {
  Counts resources;  // of the machine that it runs on
  std::vector<Step> steps;
  std::vector<std::string> locks;  // these hold across machines
  bool alone = false;              // no other test runs meanwhile, on any machine
  std::string group;               // if not empty, all of that group run on one machine
  std::size_t family = 0;          // if not 0, tests of that family may start as one batch
};

// A test that wants more of these than its machine has gets all that there are.
inline constexpr const char* cpu_resource = "cpu";

// A test's place in its container: a file that holds several, such as a command list.
struct ContainerEntry {
  std::string file;  // absolute
  std::string name;  // FILE::NAME selects the test
  std::size_t line = 0;
  std::string text;        // whatever its format needs to know of it
  std::string short_name;  // selects it too, and may have several lines that each do
  Texts labels;            // the tags that its container gives it

  bool is_called(std::string_view wanted) const;
};

// One case of a program that a framework such as GoogleTest runs.
struct ProgramCase {
  std::string framework;  // the name of its format
  std::string name;       // as the framework has it, so two may share one
  std::string file;       // that defines it, as the compiler named it; may be empty
  std::size_t line = 0;
  std::size_t place = 0;  // in the order of the program's own run
  // If its name would select others too, what singles it out, in its framework's own terms.
  Texts singling;
  bool disabled = false;
  bool plainly =
      false;  // it runs alone with its framework's usual report, since XML would disturb it
  // Cases of one family start in the same way, so they can share a process.
  std::size_t family = 0;
  // How many cases a whole run of its program has. 0 for an entry of a build folder that is just
  // this case.
  std::size_t siblings = 0;
};

// How a test of a build folder bears on the others there, as its harness has it. They are named by
// their numbers.
struct Ties {
  using Numbers = std::vector<std::size_t>;

  std::size_t number = 0;
  Numbers after;          // those of them that are in the run end before it starts
  Numbers brings;         // selecting it selects them
  Numbers relies_on;      // if one of them fails, so does it, without running
  Numbers undone_by;      // they clean up after it, so they too run again if it does
  std::size_t phase = 0;  // all tests of earlier phases end before it starts
  double priority = 0;    // the highest starts first
  Texts locks;
  std::size_t processors = 1;
  bool alone = false;
  bool in_turn = false;           // it may rely on what any earlier such test did
  bool used_to_be_alone = false;  // its harness runs one test at a time unless it is told otherwise
};

inline constexpr std::string_view entry_mark = "::";

// With its variant, it tells a test from all others of the project.
struct TestId {
  TestId() = default;
  explicit TestId(std::string its_file, std::string its_name = {})
      : file(std::move(its_file)), name(std::move(its_name)) {}

  // [SUITE:]FILE[::NAME]
  std::string text() const;
  auto operator<=>(const TestId&) const = default;

  std::string file;   // from the project root: the test's own, or its container
  std::string name;   // within that container; empty if the file is the test
  std::string suite;  // empty unless two suites have the test
};

// For an id that comes back as text, in a report. `suite` is that of its test.
TestId id_from_text(std::string_view text, std::string_view suite);

struct Test {
  TestId id;
  std::string path;  // absolute
  std::string format;
  std::string variant;  // empty if none
  std::shared_ptr<const Settings> settings;
  std::shared_ptr<const ContainerEntry> entry;  // may be null
  bool fileless = false;  // it is only a name and a command, and `path` is made of that name
  // Null unless it is in a build folder. Only the scheduler needs it, so it is not stored or sent.
  std::shared_ptr<const Ties> ties;
  std::shared_ptr<const ProgramCase> as_case;  // null unless it runs as one. It is not stored
};

// The file that defines the test.
inline const std::string& source_of(const Test& test) {
  return test.fileless ? test.entry->file : test.path;
}

// Gives the test a copy of its settings, to change.
inline Settings& own_settings(Test& test) {
  const auto copy = std::make_shared<Settings>(*test.settings);
  test.settings = copy;
  return *copy;
}

// The id with its variant, which is unique in a run.
std::string label(const Test& test);

}  // namespace assay
