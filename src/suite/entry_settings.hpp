// What a suite says, by their names, of the entries of a build folder and the cases of a program.
#pragma once

#include "formats/build_folder.hpp"
#include "suite/suite_tests.hpp"

namespace assay {

// Null if it is in none.
const Suite* suite_of(const Project& project, const Test& test);

// By its name if it is an entry of a build folder, and else by its path or as FILE::NAME.
bool is_meant(const PathPattern& pattern, const Test& test);

// Here and below, `owner` is the test that `test` is a case of, or else that test itself.
bool is_in_suite(const Suite& suite, const Test& test, const Test& owner);

bool may_have_cases_in(const Suite& suite, const Test& test);

class EntrySettings {
 public:
  // `suite` and `folder` may be null.
  EntrySettings(const Project& project, const Suite* suite, const Selection& selection,
                const BuildFolder* folder)
      : suite_(suite), folder_(folder), maker_(project, suite, selection) {}

  // The test has those of its container or owner so far.
  std::shared_ptr<const Settings> of(const Test& test, const Test& owner);

 private:
  std::vector<const Section*> sections_for(const Test& test, const Test& owner) const;

  const Suite* suite_;
  const BuildFolder* folder_;
  TestMaker maker_;
  std::map<std::vector<const Section*>, std::shared_ptr<const Settings>> shared_;
};

}  // namespace assay
