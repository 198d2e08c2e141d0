// Which files change when an output is accepted. It only plans, and writes nothing.
#pragma once

#include "formats/expectation.hpp"
#include "model/verdict.hpp"
#include "sys/content.hpp"

namespace assay {

enum class AcceptAs { reference, known_bug };

struct FileChange {
  std::string path;
  std::function<void(const Sink&)> write;  // if empty, the file is removed
};

// What must change on disk for one output to count as right.
struct Acceptance {
  std::vector<FileChange> changes;  // none if it already does
  Status status = Status::pass;     // of the output afterwards
};

// The output as it was judged: a daemon that the test started may have added to the file since.
inline Content output_of(const Recording& recording) {
  return Content::of_file(recording.output).first(recording.output_size);
}

// An Error is the reason for a refusal.
Acceptance plan_acceptance(const Test& test, const Expectation& expectation,
                           const Recording& recording, AcceptAs as);

}  // namespace assay
