// Looks up in the history what a command line names.
#pragma once

#include "store/history.hpp"

namespace assay {

struct StoredQuery {
  std::vector<std::string> names;  // paths or ids, also of tests that are gone
  std::string variant;             // empty: any
};

// Throws Error if a name fits no stored test.
std::vector<Test> stored_tests(History& history, const StoredQuery& query);

// The run of this name; without one, the last that had any of the tests. If the query names tests,
// it is cut down to those.
RunResults stored_run(History& history, const std::string& name, const StoredQuery& query);

// Among the last `runs` runs; the most recently seen first.
std::vector<TestHistory> flaky_tests(History& history, std::size_t runs);

}  // namespace assay
