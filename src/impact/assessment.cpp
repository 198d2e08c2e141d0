#include "impact/assessment.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "impact/definitions.hpp"
#include "impact/relocation.hpp"
#include "impact/spread.hpp"

namespace assay {
namespace {

std::string result_text(Status status) {
  switch (status) {
    case Status::pass: return {};
    case Status::not_run: return "its last traced run did not get to its end";
    case Status::skip: return "it was skipped when it last ran";
    case Status::known_bug: return "it showed a known bug when it last ran";
    case Status::flaky: return "it passed only on a retry when it last ran";
    default: return "it failed when it last ran";
  }
}

// It would do again what it did then.
bool is_steady(Status status) {
  return status == Status::pass || status == Status::skip || status == Status::known_bug;
}

class Assessor {
 public:
  Assessor(std::span<const Test> tests, const AssessmentBasis& basis)
      : tests_(tests),
        basis_(basis),
        definitions_(definitions_of(tests)),
        result_{std::vector<TestImpact>(tests.size())} {
    labels_.reserve(tests.size());
    places_.reserve(tests.size());
    for (const Test& test : tests) {
      labels_.push_back(label(test));
      places_.emplace(labels_.back(), labels_.size() - 1);
    }
    for (const RecordedTest& recorded : basis.record.tests) {
      const auto place = places_.find(recorded.set->owner);
      if (place != places_.end()) result_.tests[place->second].recorded = &recorded;
    }
  }

  Assessment run(const std::vector<bool>& explains) && {
    const TraceRecord& record = basis_.record;
    std::vector<const InputSet*> sets;
    for (const TestImpact& test : result_.tests) {
      if (test.recorded != nullptr) sets.push_back(test.recorded->set);
    }
    const FileChanges files(record, sets, basis_.states);
    SetSearch changes(
        record, [&](const TracedInput& input) { return files.change_of(input); },
        [this](const InputSet& set) { return change_of_definition(set); });
    SetSearch doubts(
        record, [](const TracedInput& /*input*/) { return std::string(); },
        [](const InputSet& set) { return set.doubt.empty() ? "" : "it " + set.doubt; });
    Relocation relocation(record, basis_.now, basis_.states);
    std::map<std::string, std::size_t> shared_reasons;
    for (std::size_t i = 0; i < tests_.size(); ++i) {
      TestImpact& test = result_.tests[i];
      if (test.recorded == nullptr) {
        test = {.reasons = {"it is new: no traced run has had it"}, .may_differ = true};
        continue;
      }
      const bool all = !explains.empty() && explains[i];
      test.reasons = relocation.reasons_for(tests_[i], *test.recorded, all);
      if (!test.reasons.empty()) ++shared_reasons[test.reasons.front()];
      changes.add_faults(*test.recorded->set, all, test.reasons);
      test.is_as_recorded = test.reasons.empty();
      doubts.add_faults(*test.recorded->set, all, test.reasons);
      add_result(i);
    }
    for (const auto& [reason, count] : shared_reasons) {
      if (count == sets.size() && reason.ends_with(" has changed")) result_.common_reason = reason;
    }
    spread_impact(tests_, files, result_.tests);
    result_.restamped = files.restamped();
    return std::move(result_);
  }

 private:
  std::string change_of_definition(const InputSet& set) const {
    if (!set.definition) return {};
    const auto place = places_.find(set.owner);
    if (place == places_.end()) return "it is gone, or is not selected";
    return definitions_[place->second] == set.definition
               ? ""
               : "its settings, its command or its prerequisites have changed";
  }

  void add_result(std::size_t index) {
    TestImpact& test = result_.tests[index];
    const auto stored = basis_.not_passing.find(labels_[index]);
    const Status status =
        stored != basis_.not_passing.end() ? stored->second : test.recorded->status;
    test.may_differ = !test.reasons.empty() || !is_steady(status);
    if (status != Status::pass) test.reasons.insert(test.reasons.begin(), result_text(status));
  }

  std::span<const Test> tests_;
  const AssessmentBasis& basis_;
  std::vector<Digest> definitions_;
  Texts labels_;
  std::unordered_map<std::string_view, std::size_t> places_;
  Assessment result_;
};

}  // namespace

Assessment assess(std::span<const Test> tests, const AssessmentBasis& basis,
                  const std::vector<bool>& explains) {
  return Assessor(tests, basis).run(explains);
}

}  // namespace assay
