// The suites that KUnit has run, in a kernel's messages.
#pragma once

#include "ktap/verdict.hpp"

namespace assay::ktap {

// The format of the tests that a guest's boot gives. One of them, with this name, has all that no
// suite has.
inline constexpr const char* kunit_format_name = "kunit";
inline constexpr std::string_view rest_of_boot = "(boot)";

struct KunitSuite {
  std::string name;
  std::string log;  // a whole stream of KTAP, with the messages that came meanwhile
};

struct KunitLog {
  std::vector<KunitSuite> suites;  // one stands for any that a plan has promised in vain
  std::string other_messages;
};

KunitLog split_into_suites(std::string_view messages);

Verdict verdict_on_suite(std::string_view log);

}  // namespace assay::ktap
