#include "lookup/stored_tests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "suite/path_argument.hpp"
#include "suite/project.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

std::vector<Test> stored_as(History& history, const std::string& name, const std::string& root) {
  std::optional<PathArgument> target;
  try {
    target = path_argument_of(name, root);
  } catch (const Error&) {
    // It is gone, and is known by its id alone.
  }
  const std::string id = relative_path(absolute_path(name), root);
  const auto is_other = [&](const Test& test) {
    return !is_within(test.id.text(), id) &&
           !(target ? target->covers(test) : test.id.text() == name);
  };
  // An id mostly starts with the path, which spares reading all the others.
  std::vector<Test> tests = history.tests_from(id);
  std::erase_if(tests, is_other);
  if (!tests.empty()) return tests;
  tests = history.tests_from("");
  std::erase_if(tests, is_other);
  return tests;
}

}  // namespace

std::vector<Test> stored_tests(History& history, const StoredQuery& query) {
  const std::string root = project_root();
  std::vector<Test> all;
  std::set<std::string> seen;
  for (const std::string& name : query.names) {
    std::vector<Test> tests = stored_as(history, name, root);
    if (!query.variant.empty())
      std::erase_if(tests,
                    [&](const Test& test) { return !equal_nocase(test.variant, query.variant); });
    if (tests.empty()) {
      throw Error(fmt::format("{}: no stored run has this test{}{}", name,
                              query.variant.empty() ? "" : " with the variant ", query.variant));
    }
    for (Test& test : tests) {
      if (seen.insert(label(test)).second) all.push_back(std::move(test));
    }
  }
  return all;
}

RunResults stored_run(History& history, const std::string& name, const StoredQuery& query) {
  std::set<std::string> labels;
  std::uint64_t latest = 0;
  for (const Test& test : stored_tests(history, query)) {
    labels.insert(label(test));
    for (const PastResult& result : history.results_of(test, 1))
      latest = std::max(latest, result.run.number);
  }
  const std::string usual = latest != 0 ? std::to_string(latest) : "last";
  RunResults run{history.run_called(name.empty() ? usual : name)};
  history.for_each_result(run.info.number, [&](Result result) {
    const bool wanted =
        labels.empty() ? query.variant.empty() || equal_nocase(result.test.variant, query.variant)
                       : labels.contains(label(result.test));
    if (wanted) run.add(std::move(result));
  });
  if (run.tests.empty()) throw Error(fmt::format("run {} had no such test", run.info.number));
  return run;
}

std::vector<TestHistory> flaky_tests(History& history, std::size_t runs) {
  const std::vector<RunInfo> recent = history.runs(runs);
  std::vector<TestHistory> found;
  for (const Test& test : history.unsteady_tests(runs)) {
    std::vector<PastResult> results = history.results_of(test, runs);
    std::erase_if(results, [&](const PastResult& result) {
      return result.run.number < recent.back().number;
    });
    if (flakiness_of(results).flaky()) found.push_back({test, std::move(results)});
  }
  std::ranges::stable_sort(found, std::greater{}, [](const TestHistory& each) {
    return flakiness_of(each.results).last_seen;
  });
  return found;
}

}  // namespace assay
