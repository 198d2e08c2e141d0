// What tests say they cover, between @START_TEST_COVERAGE@ and @END_TEST_COVERAGE@.
#pragma once

#include <set>

#include "coverage/api.hpp"
#include "model/test.hpp"

namespace assay::coverage {

// Throws Error for a block that is not closed, or not opened.
std::vector<ApiClaim> parse_claims(std::string_view text, const std::string& file,
                                   std::string_view default_module);

// Finds the files that a test may be built from. It lists each folder only once.
class Sources {
 public:
  std::set<std::string> of(const Test& test);

 private:
  std::map<std::string, std::set<std::string, std::less<>>, std::less<>> names_;  // by folder
};

// From the test's own file and from its sources beside it. Its format may add more.
std::vector<ApiClaim> claims_of(const Test& test, Sources& sources);

// Keeps the tests that cover any of the APIs. Throws Error if there is none.
void keep_covering(std::vector<Test>& tests, std::span<const std::string> apis);

}  // namespace assay::coverage
