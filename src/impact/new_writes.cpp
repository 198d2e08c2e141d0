#include "impact/new_writes.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "impact/changes.hpp"
#include "impact/spread.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// With the label of one test that writes each. A batch is looked at once.
using WrittenPaths = std::unordered_map<std::string, std::string_view>;

WrittenPaths new_writes(const TraceRecord& record, std::span<const RecordedTest> fresh) {
  std::unordered_map<std::string_view, const InputSet*> before;
  for (const RecordedTest& test : record.tests) before.emplace(test.set->owner, test.set);
  WrittenPaths paths;
  std::unordered_set<const InputSet*> seen;
  for (const RecordedTest& test : fresh) {
    const std::string& label = test.set->owner;
    for (const InputSet* set : own_sets_of(*test.set)) {
      if (set->written.empty() || !seen.insert(set).second) continue;
      std::unordered_set<std::string_view> known;
      if (const auto old = before.find(label); old != before.end()) {
        for (const InputSet* each : own_sets_of(*old->second))
          known.insert(each->written.begin(), each->written.end());
      }
      for (const std::string& path : set->written) {
        if (!known.contains(path)) paths.insert({{path, label}, {listing_name_for(path), label}});
      }
    }
  }
  return paths;
}

std::string doubt_about(const InputSet& set, const WrittenPaths& paths) {
  for (const TracedInput* input : set.inputs) {
    if (input->aspect == Aspect::place) continue;
    const auto found =
        paths.find(input->aspect == Aspect::listing ? input->path + "/" : input->path);
    if (found != paths.end())
      return fmt::format("reads {}, which {} has begun to write", shown_path(found->first),
                         found->second);
  }
  return {};
}

}  // namespace

std::vector<RecordedTest> doubt_readers(const TraceRecord& record,
                                        std::span<const RecordedTest> fresh,
                                        std::deque<InputSet>& sets) {
  std::vector<RecordedTest> readers;
  const WrittenPaths paths = new_writes(record, fresh);
  if (paths.empty()) return readers;
  std::unordered_set<std::string_view> have_run;
  for (const RecordedTest& test : fresh) have_run.insert(test.set->owner);
  std::unordered_map<const InputSet*, std::string> doubts;
  for (const RecordedTest& test : record.tests) {
    if (have_run.contains(test.set->owner)) continue;
    for (const InputSet* set : own_sets_of(*test.set)) {
      const auto [doubt, is_new] = doubts.try_emplace(set);
      if (is_new) doubt->second = doubt_about(*set, paths);
      if (doubt->second.empty()) continue;
      InputSet& doubted = sets.emplace_back(*test.set);
      if (doubted.doubt.empty()) doubted.doubt = doubt->second;
      readers.emplace_back(test).set = &doubted;
      break;
    }
  }
  return readers;
}

}  // namespace assay
