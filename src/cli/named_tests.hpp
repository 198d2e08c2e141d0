// A selection also holds the tests that the named ones rely on. These tell them apart.
#pragma once

#include "suite/discover.hpp"

namespace assay::cli {

// Parallel to `tests`.
std::vector<bool> named_among(std::span<const Test> tests, const Selection& selection,
                              const std::string& root);

// Its index. Throws Error unless just one is named. `command` is as it is typed after `assay`.
std::size_t only_named(std::span<const Test> tests, const Selection& selection,
                       const std::string& root, std::string_view command);

// The tests of several selections, each once.
struct TestUnion {
  void add(std::vector<Test> tests);
  bool has(const Test& test) const { return places.contains(label(test)); }
  std::size_t place_of(const Test& test) const { return places.at(label(test)); }

  std::vector<Test> all;
  std::map<std::string, std::size_t> places;  // by label
};

// Those that a run without paths would have, with the selection's settings. None if that fails.
std::vector<Test> whole_project(const Project& project, Selection selection, Layer flags);

}  // namespace assay::cli
