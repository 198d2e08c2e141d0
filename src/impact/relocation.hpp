// Decides what it means to a test that its surroundings are not those in which it last ran.
#pragma once

#include <memory>

#include "impact/changes.hpp"
#include "match/regex.hpp"

namespace assay {

class Relocation {
 public:
  Relocation(const TraceRecord& record, const Surroundings& now, FileStates& states);

  // With `all` false, it may stop at the first.
  Texts reasons_for(const Test& test, const RecordedTest& recorded, bool all);

 private:
  struct Shift {
    Texts facts;
    Texts variables;
    Texts volatile_variables;
    std::unique_ptr<SetSearch> search;  // null unless the root or one of those last has changed
  };

  std::string fault_of(const TracedInput& input, const Surroundings& then, const Shift& shift);
  const Texts& words_in(const TracedInput& input);

  const TraceRecord& record_;
  const Surroundings& now_;
  FileStates& states_;
  std::vector<Shift> shifts_;    // parallel to the record's surroundings
  std::set<std::string> words_;  // the old roots, and the volatile variables that differ
  std::optional<Regex> any_word_;
  std::map<const TracedInput*, Texts> found_words_;
  std::map<const Settings*, std::string> settings_bytes_;
};

}  // namespace assay
