// What each test of a run needs before it may start, as its settings and its format say.
#pragma once

#include <span>

#include <set>
#include "model/test.hpp"

namespace assay {

inline constexpr const char* display_resource = "display";

class TestNeeds {
 public:
  explicit TestNeeds(std::span<const Test> tests);

  // `most` has, for each kind of device, the most that any one site has. A kind that is missing
  // there is one whose tests will all be skipped.
  Needs of(std::size_t index, const Counts& most) const;

 private:
  void add_ties(std::size_t index, Needs& needs) const;

  std::span<const Test> tests_;
  // A build folder runs whole for one suite and variant before it starts for the next.
  std::map<std::pair<std::string, std::string>, std::size_t> visit_order_;
  // By a test's index. A fixture of a build folder runs on the machine of the tests that it serves.
  std::map<std::size_t, std::size_t> tied_groups_;
  std::set<std::string> chained_folders_;     // build folders in which some test follows another
  std::map<std::size_t, std::size_t> turns_;  // of serial cases: the first of their neighbours

  // By suite and variant, for the suites that have stages or a fixture.
  std::map<std::pair<std::string, std::string>, std::size_t> unit_order_;
  // By a test's index, the files that it and some other test are both judged by.
  std::multimap<std::size_t, std::string> contested_;
};

}  // namespace assay
