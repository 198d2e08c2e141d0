#include "lookup/narrowing.hpp"

#include <algorithm>

#include <fmt/format.h>
#include "formats/registry.hpp"
#include "model/prerequisites.hpp"
#include "report/page.hpp"
#include "settings/core_keys.hpp"
#include "settings/serial_cases.hpp"
#include "store/history.hpp"
#include "store/schema.hpp"
#include "suite/affected.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "vcs/checkout.hpp"

namespace assay {
namespace {

// Past this many files, tracing each would take longer than it saves.
constexpr std::size_t most_traced = 50;

std::vector<Test> those_chosen(std::span<const Test> tests, std::vector<bool> chosen) {
  choose_serial_families(tests, chosen);
  return with_prerequisites(tests, [&](const Test& test) { return chosen[&test - tests.data()]; });
}

// How the names start of the tests that one could stand for, if those were not listed.
std::string start_of_cases(const Test& test) {
  const std::string& name = test.id.name;
  if (is_top_file(file_name(name))) return name.substr(0, name.size() - file_name(name).size());
  return name.empty() ? "" : name + ":";
}

// A selected file may have failed under another variant, or before its line was edited.
void warn_of_other_failures(History& history, std::span<const Test> tests) {
  std::set<std::string_view> files;
  for (const Test& test : tests) files.insert(test.ties ? source_of(test) : test.path);
  std::vector<Test> others = history.failing_tests();
  std::erase_if(others, [&](const Test& test) {
    const auto is_case_of_it = [&](const Test& other) {
      return (other.as_case || other.ties) && other.id.file == test.id.file &&
             other.id.name.starts_with(start_of_cases(test));
    };
    return (!files.contains(test.path) && !files.contains(source_of(test))) ||
           std::ranges::any_of(tests, is_case_of_it);
  });
  if (others.empty()) return;
  warn(fmt::format("{} failed when it last ran, but is not in this selection{}",
                   label(others.front()),
                   others.size() > 1 ? fmt::format("; so did {} more", others.size() - 1) : ""));
}

// Tests that were unknown when something failed in their place: a program that could not be
// listed, or the one test that CMake has for a program until it is built. It returns the last run
// of each such failure, by the container and the start of the names that it stands for.
std::map<std::pair<std::string, std::string>, std::uint64_t> failed_stand_ins(
    History& history, std::span<const Test> tests) {
  std::map<std::pair<std::string, std::string>, std::uint64_t> runs;
  if (std::ranges::none_of(tests, [](const Test& test) { return test.ties || test.as_case; }))
    return runs;
  for (const Test& test : history.failing_tests()) {
    const std::vector<PastResult> last = history.results_of(test, 1);
    const std::uint64_t run = last.empty() ? 0 : last.front().run.number;
    const bool is_placeholder = contains(test.id.name, "_NOT_BUILT");
    runs[{test.id.file, is_placeholder ? "" : start_of_cases(test)}] = is_placeholder ? 0 : run;
  }
  return runs;
}

}  // namespace

std::vector<Test> failed_last(std::span<const Test> tests, const std::string& state_folder) {
  History history(state_folder);
  const std::vector<Past> pasts = history.pasts_of(tests);
  std::vector<bool> failed = history.left_undone(tests);
  const auto stand_ins = failed_stand_ins(history, tests);
  const auto was_stood_in_for = [&](const Test& test) {
    for (auto each = stand_ins.lower_bound({test.id.file, ""});
         each != stand_ins.end() && each->first.first == test.id.file; ++each) {
      if (!test.id.name.starts_with(each->first.second)) continue;
      const std::vector<PastResult> last = history.results_of(test, 1);
      if (last.empty() || last.front().run.number < each->second) return true;
    }
    return false;
  };
  for (std::size_t i = 0; i < tests.size(); ++i) {
    failed[i] = failed[i] || pasts[i].status == Status::fail || is_unlisted(tests[i]) ||
                was_stood_in_for(tests[i]);
  }
  if (std::ranges::count(failed, true) == 0) warn_of_other_failures(history, tests);
  return those_chosen(tests, failed);
}

std::vector<Test> stored_failures(const std::string& state_folder) {
  return exists(history_file(state_folder)) ? History(state_folder).failing_tests()
                                            : std::vector<Test>();
}

std::vector<Test> changed_since(std::span<const Test> tests, const std::string& root,
                                const std::string& revision) {
  const std::optional<Checkout> checkout = checkout_of(root);
  if (!checkout) throw Error("--changed needs a git or Subversion working copy");
  return those_chosen(tests, affected_by(tests, changed_files(*checkout, revision)));
}

std::vector<Test> concerned_by(std::span<const Test> tests, std::span<const std::string> paths) {
  if (paths.size() > most_traced) return {tests.begin(), tests.end()};
  std::vector<bool> chosen(tests.size());
  for (const std::string& path : paths) {
    const std::vector<bool> affected = affected_by(tests, {&path, 1});
    bool traced = false;
    for (std::size_t i = 0; i < tests.size(); ++i) {
      chosen[i] = chosen[i] || affected[i];
      traced = traced ||
               (affected[i] && !tests[i].ties && !tests[i].as_case);  // any file concerns those
    }
    if (!traced) return {tests.begin(), tests.end()};
  }
  return those_chosen(tests, chosen);
}

}  // namespace assay
