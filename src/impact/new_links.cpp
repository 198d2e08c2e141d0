#include "impact/new_links.hpp"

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

WrittenPaths writes_of(std::span<const RecordedTest> tests) {
  WrittenPaths paths;
  std::unordered_set<const InputSet*> seen;
  for (const RecordedTest& test : tests) {
    for (const InputSet* set : own_sets_of(*test.set)) {
      if (set->written.empty() || !seen.insert(set).second) continue;
      for (const std::string& path : set->written)
        paths.insert({{path, test.set->owner}, {listing_name_for(path), test.set->owner}});
    }
  }
  return paths;
}

// Returns the places of those that it has changed.
std::vector<std::size_t> add_doubts(std::span<RecordedTest> tests, const InputJudge& judge,
                                    std::deque<InputSet>& sets) {
  std::vector<std::size_t> changed;
  std::unordered_map<const InputSet*, std::string> doubts;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    for (const InputSet* set : own_sets_of(*tests[i].set)) {
      auto [entry, is_new] = doubts.try_emplace(set);
      std::string& doubt = entry->second;
      for (std::size_t each = 0; is_new && doubt.empty() && each < set->inputs.size(); ++each)
        doubt = judge(*set->inputs[each]);
      if (doubt.empty()) continue;
      InputSet& doubted = sets.emplace_back(*tests[i].set);
      if (doubted.doubt.empty()) doubted.doubt = doubt;
      tests[i].set = &doubted;
      changed.push_back(i);
      break;
    }
  }
  return changed;
}

}  // namespace

void doubt_new_links(const TraceRecord& record, std::vector<RecordedTest>& entries,
                     std::deque<InputSet>& sets) {
  std::unordered_set<std::string_view> have_run;
  for (const RecordedTest& test : entries) have_run.insert(test.set->owner);
  std::vector<RecordedTest> others;
  std::ranges::copy_if(record.tests, std::back_inserter(others), [&](const RecordedTest& test) {
    return !have_run.contains(test.set->owner);
  });
  if (others.empty()) return;
  const WrittenPaths begun = new_writes(record, entries);
  const WrittenPaths missed = writes_of(others);
  const auto has_missed = [&](const TracedInput& input) {
    const auto found = needs_its_writers(input) ? missed.find(input.path) : missed.end();
    return found == missed.end() ? ""
                                 : fmt::format("ran without {}, which writes {}", found->second,
                                               shown_path(input.path));
  };
  const auto reads_begun = [&](const TracedInput& input) {
    const auto found = begun.find(input.aspect == Aspect::listing ? input.path + "/" : input.path);
    if (found == begun.end() || input.aspect == Aspect::place) return std::string();
    return fmt::format("reads {}, which {} has begun to write", shown_path(found->first),
                       found->second);
  };
  if (!missed.empty()) add_doubts(entries, has_missed, sets);
  if (begun.empty()) return;
  for (const std::size_t place : add_doubts(others, reads_begun, sets))
    entries.push_back(others[place]);
}

}  // namespace assay
