#include "workflow/narrowing.hpp"

#include <algorithm>

#include "model/stages.hpp"
#include "store/history.hpp"
#include "suite/affected.hpp"
#include "vcs/checkout.hpp"

namespace assay {
namespace {

// Past this many files, tracing each would take longer than it saves.
constexpr std::size_t most_traced = 50;

std::vector<Test> those_chosen(std::span<const Test> tests, const std::vector<bool>& chosen) {
  return with_earlier_stages(tests, [&](const Test& test) { return chosen[&test - tests.data()]; });
}

}  // namespace

std::vector<Test> failed_last(std::span<const Test> tests, const std::string& state_folder) {
  History history(state_folder);
  const std::vector<Past> pasts = history.pasts_of(tests);
  std::vector<bool> failed = history.left_undone(tests);
  for (std::size_t i = 0; i < tests.size(); ++i)
    failed[i] = failed[i] || pasts[i].status == Status::fail;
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
    if (std::ranges::count(affected, true) == 0) return {tests.begin(), tests.end()};
    for (std::size_t i = 0; i < tests.size(); ++i) chosen[i] = chosen[i] || affected[i];
  }
  return those_chosen(tests, chosen);
}

}  // namespace assay
