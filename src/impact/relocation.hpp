// Decides what it means to a test that its surroundings are not those in which it last ran.
#pragma once

#include <memory>

#include "impact/changes.hpp"
#include "match/word_search.hpp"

namespace assay {

class Relocation {
 public:
  Relocation(const TraceRecord& record, const RunSurroundings& now, FileStates& states);

  // With `all` false, it may stop at the first.
  Texts reasons_for(const Test& test, const RecordedTest& recorded, bool all);

 private:
  struct Shift {
    Texts facts;
    Texts variables;
    Texts volatile_variables;
    std::unique_ptr<SetSearch> search;  // null unless the root or one of those last has changed
  };

  std::string fault_of(const TracedInput& input, const RunSurroundings& then, const Shift& shift);
  std::string fault_of_move(const TracedInput& input, const std::string& old_root);
  const WordSearch::Words& words_in(const TracedInput& input);

  const TraceRecord& record_;
  const RunSurroundings& now_;
  FileStates& states_;
  std::vector<Shift> shifts_;         // parallel to the record's surroundings
  std::optional<WordSearch> search_;  // for the old roots, and the volatile variables that differ
  std::map<const TracedInput*, WordSearch::Words> found_words_;
  std::map<const Settings*, std::string> settings_bytes_;
};

}  // namespace assay
