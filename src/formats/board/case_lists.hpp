// Which cases a suite file or the engine's flags name, and which of them are marked.
#pragma once

#include <set>

#include "model/test.hpp"

namespace assay::board {

// The cases that are to be skipped, to be ignored if they fail, or whose expected value is regex
// lines.
class CaseMarks {
 public:
  // The keys of a suite file, which are the engine's flags too: for each mark, one that takes cases
  // and one that takes files that list cases.
  static constexpr std::array<std::string_view, 6> keys{
      "regex-test-cases",        "regex-test-cases-lists", "ignore-test-cases",
      "ignore-test-cases-lists", "skip-test-cases",        "skip-test-cases-lists"};

  // `name` is relative to `base`, and `place` is where it was given. Throws Error if it is a list
  // that cannot be read.
  void add(std::string_view key, const std::string& name, const std::string& base,
           const std::string& place, const Warn& warn);

  void apply(Test& test) const;

 private:
  std::multimap<std::string, std::pair<std::string, std::string>>
      marks_;  // to the mark and its place
};

// Its scripts, JSON cases and job folders, by name.
std::vector<std::string> cases_in(const std::string& folder, const Warn& warn);

// Adds the test for one case, with the options of its JSON.
void add_case(Test test, const CaseMarks& marks, std::vector<Test>& tests, const Warn& warn);

// Whether the file is JSON with any of these keys at its top. One that is malformed, or is not
// UTF-8, need only mention one, so that it fails and does not go unseen.
bool has_json_key(const std::string& path, std::span<const std::string_view> keys);

inline constexpr std::array<std::string_view, 2> suite_keys{"test-cases", "test-dirs"};

// Warns if the file is an expected value that is named after no test.
void warn_of_stray_exp(std::string_view folder, std::string_view name, const Warn& warn);

}  // namespace assay::board
