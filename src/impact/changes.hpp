// Finds out which of a record's inputs are no longer what they were.
#pragma once

#include <functional>
#include <unordered_set>

#include "impact/record.hpp"

namespace assay {

// Each says what is amiss in words for `assay why`; an empty text means that nothing is.
using InputJudge = std::function<std::string(const TracedInput&)>;
using SetJudge = std::function<std::string(const InputSet&)>;

// Asks about each set and each input once, however many tests share it.
class SetSearch {
 public:
  SetSearch(const TraceRecord& record, InputJudge of_input, SetJudge of_set = {});

  // Adds what is amiss in the set or in its parts, with whose that is where it is not the set's
  // owner. With `all` false, a word stands for that.
  void add_faults(const InputSet& set, bool all, Texts& faults);

 private:
  enum class Known : char { not_yet, sound, amiss };

  bool is_amiss(const TracedInput& input);
  bool finds_fault(const InputSet& set);

  const TraceRecord& record_;
  InputJudge of_input_;
  SetJudge of_set_;
  std::vector<Known> inputs_;
  std::vector<Known> sets_;
};

// Calls `visit` once for the set, and for each part that is new to `seen`. It also gets the nearest
// set on the way there that has an owner.
void for_each_part(const InputSet& set, std::unordered_set<const InputSet*>& seen,
                   const std::function<void(const InputSet& part, const InputSet& owning)>& visit);

// Those that say what the test itself did: its set, and the parts that it owns.
std::vector<const InputSet*> own_sets_of(const InputSet& test);

// Compares the inputs of some sets with the files as they are now.
class FileChanges {
 public:
  FileChanges(const TraceRecord& record, std::span<const InputSet* const> sets, FileStates& states);

  std::string change_of(const TracedInput& input) const;

  // Those that had to be read, and are as they were. With these stamps, they need not be next time.
  const std::vector<TracedInput>& restamped() const { return restamped_; }

 private:
  const TraceRecord& record_;
  std::vector<std::optional<FileKind>> kinds_;  // that the changed ones have now
  std::vector<TracedInput> restamped_;
};

}  // namespace assay
