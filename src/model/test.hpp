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
  std::string group;               // if not empty, all of that group run on one machine
};

inline constexpr const char* cpu_resource = "cpu";

// A test's place in a file that names several: a command list, or a suite of board tests.
struct ContainerEntry {
  std::string file;  // absolute
  std::string name;  // FILE::NAME selects the test
  std::size_t line = 0;
  std::string text;  // the list's line, or the suite's name and options
};

inline constexpr std::string_view entry_mark = "::";

struct Test {
  std::string id;    // the path from the project root; SUITE:PATH if two suites claim the file
  std::string path;  // absolute
  std::string format;
  std::string variant;  // empty if none
  std::shared_ptr<const Settings> settings;
  std::shared_ptr<const ContainerEntry> entry;  // may be null
};

// Gives the test a copy of its settings, to change.
inline Settings& own_settings(Test& test) {
  const auto copy = std::make_shared<Settings>(*test.settings);
  test.settings = copy;
  return *copy;
}

// The id with its variant, which is unique in a run.
inline std::string label(const Test& test) {
  return test.variant.empty() ? test.id : test.id + " [" + test.variant + "]";
}

}  // namespace assay
