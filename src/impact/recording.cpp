#include "impact/recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "impact/spread.hpp"
#include "settings/core_keys.hpp"
#include "settings/serial_cases.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// Whether `is_made` holds for the path, or for a folder above it.
bool is_within_made(std::string_view path, const std::function<bool(const std::string&)>& is_made) {
  for (; path.size() > 1; path = folder_of(path)) {
    if (is_made(std::string(path))) return true;
  }
  return false;
}

bool makes_whole(const Footprint& footprint, const std::string& path) {
  const auto file = std::ranges::lower_bound(footprint.written, path, {}, &WrittenFile::path);
  return file != footprint.written.end() && file->path == path && file->is_whole && file->is_left;
}

std::string doubt_about_servers(const std::set<std::string>& reached,
                                std::span<const std::shared_ptr<const SideTrace>> sides) {
  for (const std::string& name : reached) {
    const auto serves_it = [&](const auto& side) { return side->footprint.served.contains(name); };
    if (std::ranges::none_of(sides, serves_it))
      return fmt::format("used {}, which neither it nor its setup serves", shown_path(name));
  }
  return {};
}

void add_part(InputSet& set, const InputSet* part) {
  if (part != nullptr && std::ranges::count(set.parts, part) == 0) set.parts.push_back(part);
}

}  // namespace

RunRecord::RunRecord(std::span<const Test> tests, std::span<const Outcome> outcomes,
                     RunTraces& traces, const RunSurroundings& surroundings)
    : entries(tests.size()),
      tests_(tests),
      traces_(traces),
      root_(surroundings.root),
      definitions_(definitions_of(tests)),
      staged_(staged_tests(tests)),
      tied_(tests) {
  for (const AttemptTrace& attempt : traces.attempts) add(attempt);
  std::map<std::size_t, std::size_t> family_sizes;
  for (const Test& test : tests) ++family_sizes[serial_family_of(test)];
  for (std::size_t i = 0; i < tests.size(); ++i) {
    // It passes by a reference that it has not read.
    Status status = outcomes[i].message == accepted_message ? Status::fail : outcomes[i].status;
    // Such a case may pass only because others were left out.
    if (const std::size_t family = serial_family_of(tests[i]);
        family != 0 && family_sizes[family] < tests[i].as_case->siblings)
      status = Status::not_run;
    entries[i] = {entries[i].set, &surroundings, tests[i].id.file, status, traces.untraced[i]};
  }
}

// The folders above the project are there wherever it is.
bool RunRecord::is_worth_keeping(const TracedInput& input) const {
  return input.aspect != Aspect::entry || input.path == root_ || !is_within(root_, input.path);
}

const InputSet* RunRecord::set_of(const SideTrace& side) {
  const auto [entry, is_new] = side_sets_.try_emplace(&side);
  if (!is_new) return entry->second;
  const Footprint& footprint = side.footprint;
  InputSet& set = sets_.emplace_back(InputSet{.owner = side.owner, .doubt = footprint.doubt});
  if (set.doubt.empty()) set.doubt = doubt_about_servers(footprint.reached, {});
  for (const TracedInput& input : footprint.inputs) {
    if (is_worth_keeping(input)) set.inputs.push_back(traces_.inputs.add(input));
  }
  return entry->second = &set;
}

const InputSet* RunRecord::latest_of(std::size_t test) {
  if (entries[test].set != nullptr) return entries[test].set;
  return &sets_.emplace_back(InputSet{.owner = label(tests_[test]), .doubt = "did not run"});
}

// Null if there are none. They have all ended by now.
const InputSet* RunRecord::stages_before(const Test& test) {
  if (!test.settings->stage) return nullptr;
  const auto& stages = staged_.at(stage_key(test));
  std::map<std::size_t, const InputSet*>& known = stage_sets_[stage_key(test)];
  const auto own = stages.find(*test.settings->stage);
  for (auto stage = known.empty() ? stages.begin() : stages.upper_bound(known.rbegin()->first);
       stage != stages.end() && stage->first < own->first; ++stage) {
    InputSet& set = sets_.emplace_back(InputSet{.owner = "an earlier stage"});
    if (!known.empty()) set.parts.push_back(known.rbegin()->second);
    for (const std::size_t member : stage->second) set.parts.push_back(latest_of(member));
    known[stage->first] = &set;
  }
  return own == stages.begin() ? nullptr : known.at(std::prev(own)->first);
}

bool RunRecord::always_follows(std::size_t test, std::size_t other) const {
  const std::optional<std::size_t>& stage = tests_[test].settings->stage;
  const std::optional<std::size_t>& others = tests_[other].settings->stage;
  const bool are_serial = core_keys.serial.of(tests_[test]) && core_keys.serial.of(tests_[other]);
  const bool is_earlier = stage == others ? are_serial && other < test : others < stage;
  return (is_earlier && stage_key(tests_[test]) == stage_key(tests_[other])) ||
         std::ranges::count(tied_.of(test, &Ties::after), other) != 0;
}

// Something that always runs before the test makes it afresh, so what lies there now is of no
// account.
bool RunRecord::is_prepared(const TracedInput& input, const AttemptTrace& attempt) const {
  const std::size_t test = attempt.tests.front();
  if (attempt.sides.empty() && writers_.empty()) return false;
  const auto is_preparation = [&](const Writer& writer) {
    return writer.is_whole && always_follows(test, writer.attempt->tests.front());
  };
  return is_within_made(input.path, [&](const std::string& path) {
    const auto writers = writers_.find(path);
    return std::ranges::any_of(
               attempt.sides,
               [&](const auto& side) { return makes_whole(side->footprint, path); }) ||
           (writers != writers_.end() && std::ranges::any_of(writers->second, is_preparation));
  });
}

void RunRecord::add_inputs(const AttemptTrace& attempt, InputSet& set) {
  for (const TracedInput* input : attempt.inputs) {
    if (!is_worth_keeping(*input)) continue;
    if (input->aspect != Aspect::made && is_prepared(*input, attempt)) {
      if (input->aspect == Aspect::place) continue;
      input = traces_.inputs.add({input->path + (input->aspect == Aspect::listing ? "/" : ""),
                                  Aspect::made,
                                  {input->state.kind}});
    }
    set.inputs.push_back(input);
    // Its state is not kept, so the inputs of those who made it are.
    const auto writers =
        input->aspect == Aspect::made ? writers_.find(input->path) : writers_.end();
    if (writers == writers_.end()) continue;
    for (const Writer& writer : std::views::reverse(writers->second)) {
      set.parts.push_back(writer.set);
      if (writer.is_whole) break;
    }
  }
  std::ranges::sort(set.parts);
  set.parts.erase(std::ranges::unique(set.parts).begin(), set.parts.end());
}

void RunRecord::add(const AttemptTrace& attempt) {
  InputSet& own = sets_.emplace_back(InputSet{.doubt = attempt.doubt});
  if (own.doubt.empty()) own.doubt = doubt_about_servers(attempt.reached, attempt.sides);
  add_inputs(attempt, own);
  for (const auto& side : attempt.sides) add_part(own, set_of(*side));
  add_part(own, stages_before(tests_[attempt.tests.front()]));
  for (const std::size_t test : attempt.tests) {
    InputSet& set = attempt.tests.size() == 1 ? own : sets_.emplace_back(InputSet{.parts = {&own}});
    set.owner = label(tests_[test]);
    set.definition = definitions_[test];
    for (const std::size_t other : tied_.of(test, &Ties::relies_on))
      add_part(set, latest_of(other));
    add_part(set, std::exchange(entries[test].set, &set));
  }
  const InputSet* first = entries[attempt.tests.front()].set;
  for (const WrittenFile& file : attempt.written) {
    if (!file.is_left && !file.was_there) continue;
    own.written.push_back(file.path);
    writers_[file.path].push_back({&attempt, first, file.is_whole && file.is_left});
    std::vector<Writer>& of_folder = writers_[listing_name_for(file.path)];
    if (of_folder.empty() || of_folder.back().attempt != &attempt)
      of_folder.push_back({&attempt, first, false});
  }
}

}  // namespace assay
