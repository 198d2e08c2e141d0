// Makes one verdict of a test's attempts, under `retries` or --repeat.
#pragma once

#include <set>

#include "model/run_options.hpp"
#include "model/verdict.hpp"
#include "settings/core_keys.hpp"

namespace assay {

class Series {
 public:
  // `usual_retries` counts unless the test's settings give a number.
  Series(const Test& test, const RunOptions& options, std::size_t usual_retries = 0)
      : test_(test), options_(options), retries_(core_keys.retries.of(test, usual_retries)) {}

  // It runs again with the other, which it relies on or cleans up after. The verdict counts only if
  // it never gets to.
  void wait_for(const Series& other, Verdict verdict);

  // Whether no attempt would follow one with this verdict.
  bool ends_with(const Verdict& verdict) const;
  // The last retry runs alone, to tell a test that fails from one that is disturbed.
  bool wants_to_be_alone() const;

  void add(Verdict verdict, bool ran_alone);
  // `cut_short` says why attempts are missing, if any are.
  Verdict summed_up(std::string_view cut_short) &&;

 private:
  bool is_repeated() const { return options_.repeat > 1; }
  std::size_t most_attempts() const;
  bool is_recovery(Status status) const;
  void add_other_failure(Verdict later);

  const Test& test_;
  const RunOptions& options_;
  std::size_t retries_;
  std::optional<bool> follows_alone_;  // set while it waits for another
  Verdict verdict_;                    // of its first failure, else of its latest attempt
  std::size_t attempts_ = 0;
  std::size_t failures_ = 0;
  bool failed_alone_ = false;
  bool skipped_ = false;  // in a later attempt
  std::set<Cause> other_causes_;
  std::vector<AttemptSpan> spans_;
};

}  // namespace assay
