// The `tests` folder of a MicroPython checkout, and the tables of its run-tests.py.
#pragma once

#include <memory>
#include <set>
#include <string>

#include "model/settings.hpp"

namespace assay::micropython {

// The nearest folder, from this one up, that has run-tests.py or feature_check; empty if none has.
std::string tree_above(std::string_view folder);

// Whether run-tests.py takes the scripts of this folder when it is given none. In a tree without
// that runner, only the probes are no tests.
bool is_usual_folder(std::string_view folder, const std::string& tree);

// The tables differ from release to release, so they are read from the tree's own runner.
class RunnerTables {
 public:
  // From the text of run-tests.py. It is not run.
  explicit RunnerTables(std::string_view source);
  static std::shared_ptr<const RunnerTables> of(const std::string& tree);

  // `test` is a path from the tree. In a dict, `key` says which entry is meant.
  bool lists(std::string_view table, std::string_view test, std::string_view key = {}) const;
  bool has_patterns(std::string_view test) const;
  bool is_flaky(std::string_view test) const;

 private:
  std::set<std::string> rows_;  // TABLE:KEY:VALUE
};

// A script, and where it lies.
struct TreePlace {
  explicit TreePlace(std::string script);

  std::string tree;  // may be empty
  std::string name;  // from the tree; without one, FOLDER/FILE
  std::shared_ptr<const RunnerTables> tables;
};

}  // namespace assay::micropython
