// The files of a project's suites, each with the settings that it ends up with.
#pragma once

#include "suite/candidate.hpp"
#include "suite/discover.hpp"

namespace assay {

// What a suite says of one of its files.
struct SuiteRole {
  const NamedTest* named = nullptr;  // if there is no such file
  std::vector<const Section*> overrides;
  std::optional<std::size_t> stage;
};

// One for each variant: those selected, else those of the settings, else none.
class TestMaker {
 public:
  // `suite` is null for files that belong to none.
  TestMaker(const Project& project, const Suite* suite, const Selection& selection)
      : project_(project), suite_(suite), selection_(selection) {}

  // `format` is used if the settings name none. Unless it is `guessed`, it stays whatever the file
  // holds.
  void add(const std::string& path, const Format& format, bool guessed,
           std::vector<Candidate>& files, const SuiteRole& role = {});

  // `sections` starts with the suite's own.
  std::shared_ptr<const Settings> settings_for(const std::vector<const Section*>& sections,
                                               const std::string& variant,
                                               std::optional<std::size_t> stage);

 private:
  const Project& project_;
  const Suite* suite_;
  const Selection& selection_;
  std::map<std::tuple<std::vector<const Section*>, std::string, std::optional<std::size_t>>,
           std::shared_ptr<const Settings>>
      shared_;
};

[[noreturn]] void throw_idle_pattern(const Suite& suite, const PlacedPattern& pattern);
[[noreturn]] void throw_idle_override(const Suite& suite, const PlacedPattern& pattern);

// All of them, whatever paths are selected. Throws Error if a glob matches nothing.
std::vector<Candidate> suite_files(const Project& project, const Selection& selection);

}  // namespace assay
