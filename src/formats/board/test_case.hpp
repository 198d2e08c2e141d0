// A test case, read from a script, a JSON file or a job's folder.
#pragma once

#include "formats/expectation.hpp"
#include "settings/core_keys.hpp"

namespace assay::board {

inline constexpr std::string_view job_file = "__job__.json";
inline constexpr double default_timeout = 30;

struct Protocol;

// What runs on one board, or in one process on the host.
struct Member {
  enum class Expects { nothing, file, value, host };

  std::string name;
  Test test;  // with this member's own settings
  const Protocol* protocol = nullptr;
  std::vector<std::string> steps;  // for a protocol that takes scripts, their absolute paths
  std::string folder;              // of its JSON or script
  bool shell = false;
  Expects expects = Expects::nothing;
  std::string expected_file;  // which need not exist
  std::string expected_value;

  bool is_skipped() const { return !core_keys.skip.of(test).empty(); }
  Expectation expectation() const;
};

struct Case {
  bool is_job = false;
  std::vector<Member> members;

  std::size_t boards() const;
};

// Throws Error, with the place. `warn` may be empty.
Case load_case(const Test& test, const Warn& warn = {});

// 0 also for a case that is broken.
std::size_t boards_needed(const Test& test);

// The member's scripts, as one.
std::string script_of(const Member& member);

}  // namespace assay::board
