#include "impact/changes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sys/machine.hpp"
#include "sys/parallel.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::size_t inputs_at_a_time = 256;

// By their places in the record.
std::vector<std::size_t> inputs_within(const TraceRecord& record,
                                       std::span<const InputSet* const> sets) {
  std::vector<bool> is_wanted(record.sets.size());
  for (const InputSet* set : sets) is_wanted[record.index_of(set)] = true;
  std::vector<bool> is_reached(record.inputs.size());
  for (std::size_t i = record.sets.size(); i-- != 0;) {
    if (!is_wanted[i]) continue;
    for (const InputSet* part : record.sets[i].parts) is_wanted[record.index_of(part)] = true;
    for (const TracedInput* input : record.sets[i].inputs)
      is_reached[record.index_of(input)] = true;
  }
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < is_reached.size(); ++i) {
    if (is_reached[i] && record.inputs[i].aspect != Aspect::made) places.push_back(i);
  }
  return places;
}

}  // namespace

SetSearch::SetSearch(const TraceRecord& record, InputJudge of_input, SetJudge of_set)
    : record_(record),
      of_input_(std::move(of_input)),
      of_set_(std::move(of_set)),
      inputs_(record.inputs.size()),
      sets_(record.sets.size()) {}

bool SetSearch::is_amiss(const TracedInput& input) {
  Known& known = inputs_[record_.index_of(&input)];
  if (known == Known::not_yet) known = of_input_(input).empty() ? Known::sound : Known::amiss;
  return known == Known::amiss;
}

bool SetSearch::finds_fault(const InputSet& set) {
  Known& known = sets_[record_.index_of(&set)];
  if (known == Known::not_yet) {
    const bool has_fault =
        (of_set_ && !of_set_(set).empty()) ||
        std::ranges::any_of(set.inputs,
                            [this](const TracedInput* input) { return is_amiss(*input); }) ||
        std::ranges::any_of(set.parts, [this](const InputSet* part) { return finds_fault(*part); });
    known = has_fault ? Known::amiss : Known::sound;
  }
  return known == Known::amiss;
}

void SetSearch::add_faults(const InputSet& set, bool all, Texts& faults) {
  if (!finds_fault(set)) return;
  if (!all) {
    faults.emplace_back("its inputs");
    return;
  }
  std::unordered_set<std::string> said;
  std::unordered_set<const InputSet*> seen;
  for_each_part(set, seen, [&](const InputSet& part, const InputSet& owning) {
    const auto add = [&](const std::string& fault) {
      if (fault.empty() || !said.insert(fault).second) return;
      faults.push_back(owning.owner == set.owner ? fault
                                                 : fmt::format("for {}: {}", owning.owner, fault));
    };
    if (of_set_) add(of_set_(part));
    const std::size_t first = faults.size();
    for (const TracedInput* input : part.inputs) {
      if (is_amiss(*input)) add(of_input_(*input));
    }
    std::sort(faults.begin() + static_cast<std::ptrdiff_t>(first), faults.end());
  });
}

void for_each_part(const InputSet& set, std::unordered_set<const InputSet*>& seen,
                   const std::function<void(const InputSet&, const InputSet&)>& visit) {
  std::deque<std::pair<const InputSet*, const InputSet*>> pending{{&set, &set}};
  for (; !pending.empty(); pending.pop_front()) {
    const auto [next, owning] = pending.front();
    visit(*next, *owning);
    for (const InputSet* part : next->parts) {
      if (seen.insert(part).second) pending.emplace_back(part, part->owner.empty() ? owning : part);
    }
  }
}

std::vector<const InputSet*> own_sets_of(const InputSet& test) {
  std::vector sets{&test};
  for (std::size_t i = 0; i < sets.size(); ++i) {
    for (const InputSet* part : sets[i]->parts) {
      if (test.owns(*part) && std::ranges::count(sets, part) == 0) sets.push_back(part);
    }
  }
  return sets;
}

FileChanges::FileChanges(const TraceRecord& record, std::span<const InputSet* const> sets,
                         FileStates& states)
    : record_(record), kinds_(record.inputs.size()) {
  const std::vector<std::size_t> places = inputs_within(record, sets);
  std::mutex mutex;
  const auto check = [&](const TracedInput& input) {
    const FileStatus status = status_at(input.path);
    const Digest stamp = stamp_for(input.aspect, input.path, status);
    if (stamp == input.stamp && stamp != Digest{}) return;
    if (states.of(input.aspect, input.path, status) != input.state) {
      kinds_[record.index_of(&input)] = status.kind();
    } else if (stamp != Digest{}) {
      const std::scoped_lock lock(mutex);
      restamped_.push_back({input.path, input.aspect, input.state, stamp});
    }
  };
  in_parallel((places.size() + inputs_at_a_time - 1) / inputs_at_a_time, usable_cores(),
              [&](std::size_t share) {
                const std::size_t end = std::min(places.size(), (share + 1) * inputs_at_a_time);
                for (std::size_t i = share * inputs_at_a_time; i < end; ++i)
                  check(record.inputs[places[i]]);
              });
}

std::string FileChanges::change_of(const TracedInput& input) const {
  const std::optional<FileKind>& now = kinds_[record_.index_of(&input)];
  if (!now) return {};
  const std::string path = shown_path(input.path);
  if (*now == FileKind::absent)
    return path + (input.state.kind == FileKind::absent ? " is out of reach now" : " is gone");
  if (input.aspect == Aspect::listing) return fmt::format("the folder {} has other entries", path);
  if (input.aspect == Aspect::place)
    return fmt::format("{}, which it writes, is no longer a file that it may write", path);
  if (input.state.kind == FileKind::absent)
    return fmt::format("{}, which it looked for in vain, is there now", path);
  if (input.state.kind == FileKind::link && *now == FileKind::link)
    return fmt::format("the link {} leads elsewhere", path);
  return path + " has changed";
}

}  // namespace assay
