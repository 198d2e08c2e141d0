#include "cli/named_tests.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "suite/path_argument.hpp"

namespace assay::cli {

std::vector<bool> named_among(std::span<const Test> tests, const Selection& selection,
                              const std::string& root) {
  std::vector<bool> named(tests.size(), selection.paths.empty());
  for (const std::string& path : selection.paths) {
    const PathArgument argument = path_argument_of(path, root);
    for (std::size_t i = 0; i < tests.size(); ++i) named[i] = named[i] || argument.covers(tests[i]);
  }
  return named;
}

std::size_t only_named(std::span<const Test> tests, const Selection& selection,
                       const std::string& root, std::string_view command) {
  const std::vector<bool> named = named_among(tests, selection, root);
  const auto count = std::ranges::count(named, true);
  if (count == 0)
    throw Error(fmt::format("there is no such test to {}", command.substr(command.rfind('-') + 1)));
  const std::size_t index = std::ranges::find(named, true) - named.begin();
  if (count == 1) return index;
  const Test& first = tests[index];
  throw Error(
      fmt::format("{0} takes one test, and this selects {1}; name one, as in `assay {0} {2}{3}`",
                  command, count, first.variant.empty() ? "" : "--variant " + first.variant + " ",
                  shell_quote(argument_for(first))));
}

std::vector<Test> whole_project(const Project& project, Selection selection, Layer flags) try {
  selection.paths.clear();
  selection.flags = std::move(flags);
  selection.warn = selection.note = {};
  return discover(project, selection);
} catch (const Error&) {
  return {};
}

void TestUnion::add(std::vector<Test> tests) {
  for (Test& test : tests) {
    if (places.emplace(label(test), all.size()).second) all.push_back(std::move(test));
  }
}

}  // namespace assay::cli
