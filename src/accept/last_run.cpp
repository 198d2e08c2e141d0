#include "accept/last_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "accept/acceptor.hpp"
#include "formats/registry.hpp"
#include "report/page.hpp"
#include "store/history.hpp"
#include "store/state_folder.hpp"
#include "suite/path_argument.hpp"
#include "suite/project.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// The output of a run without a variant, recorded as one variant's.
void adopt_for_variant(Result& result, const std::string& variant) {
  result.test.variant = variant;
  for (Recording& recording : result.verdict.recordings) {
    if (recording.output.empty()) {
      recording.reference.clear();  // it matched, and so asks nothing of the variant's files
    } else {
      const Expectation expectation =
          format_named(result.test.format).expectation(result.test, recording.name);
      recording.reference = candidates_of(expectation).front().own_reference;
    }
  }
}

// Two projects may share a state folder, and have tests of the same name.
void require_own_project(const Test& test, const std::string& root, std::uint64_t run) {
  const std::string& then = test.settings->root;
  if (is_within(root, then) || is_within(then, root) || !is_within(test.path, then)) return;
  if (exists(join(root, relative_path(test.path, then)))) {
    throw Error(fmt::format("run {} was made in {}, and not in this project; run the tests here",
                            run, shown_path(then)));
  }
}

}  // namespace

LastRun load_last_run(const LastRunQuery& query) {
  const std::string root = project_root();
  std::vector<PathArgument> waiting;
  waiting.reserve(query.paths.size());
  for (const std::string& path : query.paths) waiting.push_back(path_argument_of(path, root));
  if (waiting.empty()) waiting.push_back({.path = "/"});

  LastRun last{query.state_folder};
  std::set<std::string> seen;
  // What tests printed in later runs, which had none of those that are asked for.
  std::map<std::string, std::vector<Recording>> newer;
  std::vector<std::size_t> chosen;
  bool adopted = false;
  History history(query.state_folder, root);
  for (const std::uint64_t run : runs_with_outputs(query.state_folder)) {
    // To go on to an earlier run would accept output that the user no longer has in mind.
    if (!history.run(run))
      throw Error(fmt::format("the results of run {} were not stored; run the tests again", run));
    std::vector<Result> results;
    history.for_each_result(run, [&](Result result) { results.push_back(std::move(result)); });
    const auto wanted = [&](const PathArgument& target, const Result& result) {
      const std::string& variant = result.test.variant;
      return target.covers(result.test) &&
             (query.variant.empty() || variant.empty() || equal_nocase(variant, query.variant));
    };
    std::vector<PathArgument> found;
    std::erase_if(waiting, [&](const PathArgument& target) {
      if (std::ranges::none_of(results, [&](const Result& each) { return wanted(target, each); }))
        return false;
      found.push_back(target);
      return true;
    });
    if (found.empty()) {
      for (Result& result : results) {
        if (is_judged(result.verdict.outcome.status))
          newer.try_emplace(label(result.test), std::move(result.verdict.recordings));
      }
      continue;
    }
    for (Result& result : results) {
      const bool asked = std::ranges::any_of(
          found, [&](const PathArgument& target) { return wanted(target, result); });
      if (asked && result.test.variant.empty() && !query.variant.empty()) {
        adopt_for_variant(result, query.variant);
        adopted = true;
      }
      if (!seen.insert(label(result.test)).second) continue;  // a later run had it
      if (asked) chosen.push_back(last.results.size());
      if (asked && result.verdict.outcome.status == Status::fail) {
        require_own_project(result.test, root, run);
      } else if (const auto later = newer.find(label(result.test)); later != newer.end()) {
        result.verdict.recordings = later->second;
        result.verdict.unacceptable = "it has run again since";
      }
      last.results.push_back(std::move(result));
    }
    if (waiting.empty()) break;
  }
  if (!waiting.empty()) {
    throw Error(fmt::format("no run{}{} is stored in {}; use `assay run` first",
                            query.paths.empty() ? "" : " of " + waiting.front().text,
                            query.variant.empty() ? "" : " with the variant " + query.variant,
                            shown_path(query.state_folder)));
  }
  if (adopted)
    warn(fmt::format("the run had no variant; its output counts as {}'s", query.variant));
  for (const std::size_t index : chosen) {
    last.asked.push_back(&last.results[index]);
    if (last.results[index].verdict.outcome.status == Status::fail)
      last.failures.push_back(last.asked.back());
  }
  std::ranges::sort(last.failures, {}, [](const Result* result) { return label(result->test); });
  sort_for_accepting(last.failures);
  return last;
}

}  // namespace assay
