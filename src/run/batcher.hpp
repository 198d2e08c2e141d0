// Decides how many cases of a program share a process. It only keeps the books.
//
// A batch gets a share of the work that is still waiting, so batches shrink towards the end of the
// run, and all slots finish together. Times come from the history, and else from this run.
#pragma once

#include <functional>
#include <map>

#include "model/history.hpp"

namespace assay {

class Batcher {
 public:
  // `pasts` may be empty. `round` holds the indexes of the tests that are to run.
  Batcher(std::span<const Test> tests, std::span<const Past> pasts,
          std::span<const std::size_t> round);

  void note_taken(std::size_t index) { count(index, -1); }
  void note_put_back(std::size_t index) { count(index, 1); }

  // For the batch of a case that has just been taken: says of each further case whether it joins.
  // `slots` could work on its family at once.
  std::function<bool(std::size_t)> filler_for(std::size_t first, std::size_t slots);

  // The round has all cases of its program, and they seem to take at most so long together.
  bool is_whole_within(std::size_t index, double seconds) const;

  // From a batch that held this test, and took so long.
  void learn(std::size_t index, const BatchVerdicts& verdicts, double seconds);

 private:
  // The count and the known seconds of some tests.
  struct Work {
    double known = 0;
    double unknown = 0;  // how many have no history
  };
  struct Family {
    std::size_t size = 0;
    Work whole;
    Work waiting;
    double measured_count = 0;
    double measured_seconds = 0;
    std::optional<double> start_up;  // the least that one of its processes took beyond its cases
    std::size_t most = SIZE_MAX;     // lower after a batch that broke off

    double usual_seconds() const;
    double seconds_for(const Work& work) const {
      return work.known + (work.unknown * usual_seconds());
    }
  };

  std::size_t family_of(std::size_t index) const;
  Work work_of(std::size_t index) const;
  void count(std::size_t index, double sign);

  std::span<const Test> tests_;
  std::span<const Past> pasts_;
  std::map<std::size_t, Family> families_;  // 0 stands for all tests that are no cases
};

}  // namespace assay
