// Turns a build folder into its tests, each with the settings that its suite gives it by name.
#pragma once

#include "formats/build_folder.hpp"
#include "suite/candidate.hpp"
#include "suite/discover.hpp"

namespace assay {

// The build folders that have been read, each only once.
class BuildFolders {
 public:
  // That of one of its tests, or of the container that stands for all of them.
  const BuildFolder& of(const Test& test, const Warn& warn = {});

  // If it returns true, it has changed the folder, which is then read again.
  using Hook = std::function<bool(const Test& container, const BuildFolder& folder)>;
  void call_on_opening(Hook hook) { on_opening_ = std::move(hook); }

  // Each with one such container.
  std::vector<Test> containers() const;

 private:
  Hook on_opening_;

  struct Opened {
    Test container;
    std::unique_ptr<BuildFolder> folder;
  };
  std::map<std::tuple<std::string, std::string, std::string>, Opened> opened_;
};

bool is_of_build_folder(const Test& test);

// It has the settings of `container`, which is the folder or another entry of that.
Test test_of(const BuildEntry& entry, const Test& container);

// Throws Error if the folder cannot be read, or has no tests.
void add_build_tests(const Project& project, const Selection& selection, const Test& container,
                     BuildFolders& folders, std::vector<Candidate>& tests);

// Throws Error if an override of a suite, all of whose build folders are listed, matches no test.
void require_named_tests(const Project& project, std::span<const Candidate> files);

}  // namespace assay
