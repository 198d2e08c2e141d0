// `--build` and the key `build`: what is built before the tests run.
#pragma once

#include "suite/build_tests.hpp"

namespace assay {

struct BuildRequest {
  bool given = false;    // the flag
  std::string command;   // for sh, instead of the suites' own; may be empty
  std::size_t jobs = 0;  // 0 under a make that shares out the slots
};

using TestFinder = std::function<std::vector<Test>(BuildFolders& folders)>;

// Whether anything may get built.
bool is_build_wanted(const Project& project, const BuildRequest& request);

// Builds what is asked for, and returns the tests that `find` then gives. It warns of each build
// folder that it did not build, and that is out of date. Throws Error if a build fails.
std::vector<Test> built_tests(const Project& project, const Selection& selection,
                              const BuildRequest& request, const TestFinder& find);

// The same where the build is done already.
std::vector<Test> tests_as_built(const TestFinder& find);

// The `build` key of a test, as a command; its arguments are empty if the key gives none.
Command build_command_of(const Test& test);

}  // namespace assay
