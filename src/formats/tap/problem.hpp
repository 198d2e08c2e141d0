// The ways in which a stream can break the protocol.
#pragma once

#include <cstdint>
#include <string>

namespace assay::tap {

struct Problem {
  enum class Kind {
    no_plan,
    second_plan,
    plan_in_middle,   // a: the plan
    wrong_count,      // a: planned, b: ran
    out_of_sequence,  // a: found, b: expected
    repeated_number,  // a
    outside_plan,     // a: the number, b: the plan
    late_version,
    old_version,  // a
    new_version,  // a
    not_tap,      // text: the line
    other,        // text: the whole message
  };
  Kind kind = Kind::other;
  std::uint64_t a = 0;
  std::uint64_t b = 0;
  std::string text;
  std::uint64_t line = 0;  // of the stream; 0 if found at its end
};

std::string describe(const Problem& problem);

}  // namespace assay::tap
