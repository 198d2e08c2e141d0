// Makes the record's entries of what a run has traced.
#pragma once

#include <unordered_map>

#include "impact/definitions.hpp"
#include "impact/record.hpp"
#include "model/prerequisites.hpp"

namespace assay {

// The entries point into it, and into the traces.
class RunRecord {
 public:
  // `tests` and `outcomes` are the run's.
  RunRecord(std::span<const Test> tests, std::span<const Outcome> outcomes, RunTraces& traces,
            const RunSurroundings& surroundings);

  // Parallel to the tests. The set is null for one that never started.
  std::vector<RecordedTest> entries;

 private:
  struct Writer {
    const AttemptTrace* attempt;
    const InputSet* set;
    bool is_whole;
  };

  void add(const AttemptTrace& attempt);
  void add_inputs(const AttemptTrace& attempt, InputSet& set);
  bool is_prepared(const TracedInput& input, const AttemptTrace& attempt) const;
  bool always_follows(std::size_t test, std::size_t other) const;
  const InputSet* set_of(const SideTrace& side);
  const InputSet* stages_before(const Test& test);
  const InputSet* latest_of(std::size_t test);
  bool is_worth_keeping(const TracedInput& input) const;

  std::span<const Test> tests_;
  RunTraces& traces_;
  const std::string& root_;
  const std::vector<Digest> definitions_;
  const StagedTests staged_;
  const TiedTests tied_;
  std::deque<InputSet> sets_;
  std::map<const SideTrace*, const InputSet*> side_sets_;
  std::map<StageKey, std::map<std::size_t, const InputSet*>>
      stage_sets_;                                                // each with those before it
  std::unordered_map<std::string, std::vector<Writer>> writers_;  // by path, so far
};

}  // namespace assay
