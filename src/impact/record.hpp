// What each test depended on when it last ran traced, and that record as bytes.
#pragma once

#include "impact/surroundings.hpp"
#include "model/verdict.hpp"
#include "trace/run_traces.hpp"

namespace assay {

// A test's inputs are those of its set, and of all the parts of that. Tests share parts.
struct InputSet {
  // A test's label, or words such as "its setup". A part whose owner is empty, or is the same, is
  // the test's own.
  std::string owner;
  std::optional<Digest> definition;  // if the owner is a test
  std::string doubt;                 // as in a Footprint
  std::vector<const TracedInput*> inputs;
  std::vector<const InputSet*> parts;
  Texts written;

  bool owns(const InputSet& part) const { return part.owner.empty() || part.owner == owner; }
};

struct RecordedTest {
  const InputSet* set = nullptr;  // its owner is the test
  const RunSurroundings* surroundings = nullptr;
  std::string file;  // as in its id
  Status status = Status::not_run;
  Untraced untraced = Untraced::nothing;
};

// Its members point into each other. A set's parts come before it.
struct TraceRecord {
  TraceRecord() = default;
  TraceRecord(TraceRecord&&) = default;
  TraceRecord& operator=(TraceRecord&&) = default;

  std::vector<TracedInput> inputs;
  std::vector<InputSet> sets;
  std::vector<RunSurroundings> surroundings;
  std::vector<RecordedTest> tests;

  std::size_t index_of(const TracedInput* input) const { return input - inputs.data(); }
  std::size_t index_of(const InputSet* set) const { return set - sets.data(); }
};

// Paths within `root` are written relative to it. An input that equals one of `restamped` gets the
// stamp of that one.
std::string encode_record(std::span<const RecordedTest> tests,
                          std::span<const TracedInput> restamped, const std::string& root);

// Throws Error, with words such as "is damaged".
TraceRecord decode_record(std::string_view bytes, const std::string& root);

}  // namespace assay
