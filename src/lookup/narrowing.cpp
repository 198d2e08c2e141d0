#include "lookup/narrowing.hpp"

#include <algorithm>

#include <fmt/format.h>
#include "model/prerequisites.hpp"
#include "report/page.hpp"
#include "store/history.hpp"
#include "suite/affected.hpp"
#include "vcs/checkout.hpp"

namespace assay {
namespace {

// Past this many files, tracing each would take longer than it saves.
constexpr std::size_t most_traced = 50;

std::vector<Test> those_chosen(std::span<const Test> tests, const std::vector<bool>& chosen) {
  return with_prerequisites(tests, [&](const Test& test) { return chosen[&test - tests.data()]; });
}

// A selected file may have failed under another variant, or before its line was edited.
void warn_of_other_failures(History& history, std::span<const Test> tests) {
  std::set<std::string_view> files;
  for (const Test& test : tests) files.insert(test.ties ? source_of(test) : test.path);
  std::vector<Test> others = history.failing_tests();
  std::erase_if(others, [&](const Test& test) {
    return !files.contains(test.path) && !files.contains(source_of(test));
  });
  if (others.empty()) return;
  warn(fmt::format("{} failed when it last ran, but is not in this selection{}",
                   label(others.front()),
                   others.size() > 1 ? fmt::format("; so did {} more", others.size() - 1) : ""));
}

// Until a program is built, CMake lists one test that fails in place of all its cases.
std::set<std::string> folders_with_placeholders(History& history, std::span<const Test> tests) {
  std::set<std::string> folders;
  if (std::ranges::none_of(tests, [](const Test& test) { return test.ties != nullptr; }))
    return folders;
  for (const Test& test : history.failing_tests()) {
    if (contains(test.id.name, "_NOT_BUILT")) folders.insert(test.id.file);
  }
  return folders;
}

}  // namespace

std::vector<Test> failed_last(std::span<const Test> tests, const std::string& state_folder) {
  History history(state_folder);
  const std::vector<Past> pasts = history.pasts_of(tests);
  std::vector<bool> failed = history.left_undone(tests);
  const std::set<std::string> unlisted = folders_with_placeholders(history, tests);
  for (std::size_t i = 0; i < tests.size(); ++i) {
    failed[i] = failed[i] || pasts[i].status == Status::fail ||
                (pasts[i].status == Status::not_run && unlisted.contains(tests[i].id.file));
  }
  if (std::ranges::count(failed, true) == 0) warn_of_other_failures(history, tests);
  return those_chosen(tests, failed);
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
      traced = traced || (affected[i] && !tests[i].ties);  // any file concerns a build folder
    }
    if (!traced) return {tests.begin(), tests.end()};
  }
  return those_chosen(tests, chosen);
}

}  // namespace assay
