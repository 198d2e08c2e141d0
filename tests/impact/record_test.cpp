#include "impact/record.hpp"

#include "support.hpp"

namespace assay {
namespace {

struct SampleRecord {
  std::vector<TracedInput> inputs;
  std::deque<InputSet> sets;
  RunSurroundings surroundings{.root = "/old", .variables = {{"A", {1, 2}}}};
  std::vector<RecordedTest> tests;

  SampleRecord() {
    inputs.resize(1 + number_below(9));
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      inputs[i] = {"/" + text_from({"old", "/", ".", "\xff", "er"}),
                   static_cast<Aspect>(number_below(4)),
                   {static_cast<FileKind>(number_below(5)), {i, 7}},
                   {8, i}};
    }
    for (std::size_t left = 1 + number_below(6); left != 0; --left) {
      InputSet set{.owner = std::to_string(left), .inputs = {&inputs[number_below(inputs.size())]}};
      if (!sets.empty()) set.parts = {&sets[number_below(sets.size())]};
      tests.push_back({&sets.emplace_back(set), &surroundings, "file", Status::pass});
    }
  }
};

RC_GTEST_PROP(TraceRecord, ComesBackWithItsPathsUnderTheNewRoot, ()) {
  const SampleRecord sample;
  const std::string bytes = encode_record(sample.tests, {}, "/old");
  const TraceRecord record = decode_record(bytes, "/new");
  RC_ASSERT(encode_record(record.tests, {}, "/new") == bytes);
  for (std::size_t i = 0; i < sample.tests.size(); ++i) {
    const TracedInput& before = *sample.tests[i].set->inputs.front();
    const TracedInput& after = *record.tests.at(i).set->inputs.at(0);
    RC_ASSERT(after.path ==
              (is_within(before.path, "/old") ? "/new" + before.path.substr(4) : before.path));
    RC_ASSERT(after.state == before.state && after.aspect == before.aspect &&
              after.stamp == before.stamp);
  }
}

RC_GTEST_PROP(TraceRecord, IsRefusedIfAnyBitIsFlipped, ()) {
  std::string bytes = encode_record(SampleRecord().tests, {}, "/old");
  char& byte = bytes[number_below(bytes.size())];
  byte = static_cast<char>(byte ^ (1 << number_below(8)));
  RC_ASSERT(error_from([&] { decode_record(bytes, "/old"); }).starts_with("is "));
}

}  // namespace
}  // namespace assay
