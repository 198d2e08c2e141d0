// Makes one verdict of a test's attempts, under `retries` or --repeat.
#pragma once

#include <set>

#include "model/run_options.hpp"
#include "model/verdict.hpp"

namespace assay {

class Series {
 public:
  Series(const Test& test, const RunOptions& options) : test_(test), options_(options) {}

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
  Verdict verdict_;  // of its first failure, else of its latest attempt
  std::size_t attempts_ = 0;
  std::size_t failures_ = 0;
  bool failed_alone_ = false;
  bool skipped_ = false;  // in a later attempt
  std::set<Cause> other_causes_;
};

}  // namespace assay
