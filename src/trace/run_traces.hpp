// What tracing has found in a whole run, attempt by attempt.
#pragma once

#include <deque>
#include <memory>
#include <unordered_set>

#include "trace/footprint.hpp"

namespace assay {

// Tests have most of their inputs in common, so each is kept once.
class InputTable {
 public:
  // The result lasts as long as the table.
  const TracedInput* add(TracedInput input) { return &*inputs_.insert(std::move(input)).first; }

 private:
  struct Hash {
    std::size_t operator()(const TracedInput& input) const {
      return std::hash<std::string>{}(input.path) ^ input.state.digest.low;
    }
  };
  struct Same {
    bool operator()(const TracedInput& a, const TracedInput& b) const {
      return a.path == b.path && a.aspect == b.aspect && a.state == b.state;
    }
  };

  std::unordered_set<TracedInput, Hash, Same> inputs_;
};

// What runs untraced, since tracing would disturb it. Records hold this as a number.
enum class Untraced : std::uint8_t { nothing, test, test_and_setup };

// A command that tests rely on: a suite's setup, or a `skip-unless`.
struct SideTrace {
  std::string owner;  // "its suite's setup"
  Footprint footprint;
};

struct AttemptTrace {
  std::vector<std::size_t> tests;  // several for a batch of cases
  double started = 0;
  double ended = 0;
  std::vector<const TracedInput*> inputs;
  std::vector<WrittenFile> written;
  std::set<std::string> reached;
  std::string doubt;
  std::vector<std::shared_ptr<const SideTrace>> sides;
};

struct RunTraces {
  InputTable inputs;
  std::deque<AttemptTrace> attempts;  // in the order of their ends
  std::vector<Untraced> untraced;     // by test: what is to be so in later runs too
};

}  // namespace assay
