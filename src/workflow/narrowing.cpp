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
  std::vector<bool> failed;
  for (const Past& past : History(state_folder).pasts_of(tests))
    failed.push_back(past.status == Status::fail);
  return those_chosen(tests, failed);
}

std::vector<Test> changed_since(std::span<const Test> tests, const std::string& root,
                                const std::string& revision) {
  const std::optional<Checkout> checkout = checkout_of(root);
  if (!checkout) throw Error("--changed needs a git or Subversion working copy");
  return those_chosen(tests, affected_by(tests, changed_files(*checkout, revision)));
}

std::vector<Test> concerned_by(std::span<const Test> tests, std::span<const std::string> paths) {
  const auto is_traced = [&](const std::string& path) {
    return std::ranges::count(affected_by(tests, {&path, 1}), true) != 0;
  };
  if (paths.size() > most_traced || !std::ranges::all_of(paths, is_traced))
    return {tests.begin(), tests.end()};
  return those_chosen(tests, affected_by(tests, paths));
}

}  // namespace assay
