#include "model/prerequisites.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>

namespace assay {

TiedTests::TiedTests(std::size_t count, TestAt test_at)
    : count_(count), test_at_(std::move(test_at)) {
  for (std::size_t i = 0; i < count; ++i) {
    const Test& test = test_at_(i);
    if (!test.ties) continue;
    indexes_[listing_of(test)].emplace(test.ties->number, i);
  }
}

TiedTests::TiedTests(std::span<const Test> tests)
    : TiedTests(tests.size(), [tests](std::size_t i) -> const Test& { return tests[i]; }) {}

TiedTests::Listing TiedTests::listing_of(const Test& test) {
  return {test.entry->file, test.settings->suite, test.variant};
}

std::vector<std::size_t> TiedTests::of(std::size_t index, Relation relation) const {
  const Test& test = test_at_(index);
  std::vector<std::size_t> found;
  if (!test.ties || (*test.ties.*relation).empty()) return found;
  const auto& indexes = indexes_.at(listing_of(test));
  for (const std::size_t number : *test.ties.*relation) {
    for (auto [each, end] = indexes.equal_range(number); each != end; ++each)
      found.push_back(each->second);
  }
  return found;
}

void TiedTests::follow(std::initializer_list<Relation> relations, std::vector<bool>& chosen) const {
  if (indexes_.empty()) return;
  std::vector<std::size_t> pending;
  for (std::size_t i = 0; i < count_; ++i) {
    if (chosen[i]) pending.push_back(i);
  }
  while (!pending.empty()) {
    const std::size_t index = pending.back();
    pending.pop_back();
    for (const Relation relation : relations) {
      for (const std::size_t other : of(index, relation)) {
        if (!chosen[other]) pending.push_back(other);
        chosen[other] = true;
      }
    }
  }
}

void TiedTests::choose_forerunners(std::vector<bool>& chosen) const {
  for (const auto& [listing, indexes] : indexes_) {
    std::set<std::string> shared;
    for (const auto& [number, index] : std::views::reverse(indexes)) {
      if (!test_at_(index).ties->used_to_be_alone) continue;
      const Ties& ties = *test_at_(index).ties;
      Texts things(ties.alone ? 1 : 0, "alone");
      for (const std::string& lock : ties.locks) things.push_back("lock " + lock);
      for (const std::size_t setup : ties.relies_on) things.push_back(std::to_string(setup));
      const auto is_shared = [&](const std::string& thing) { return shared.contains(thing); };
      chosen[index] = chosen[index] || std::ranges::any_of(things, is_shared);
      if (chosen[index]) shared.insert(things.begin(), things.end());
    }
  }
}

std::vector<std::size_t> TiedTests::clusters(std::initializer_list<Relation> relations) const {
  std::vector<std::size_t> leaders(count_);
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](std::size_t index) {
    for (; leaders[index] != index; index = leaders[index])
      leaders[index] = leaders[leaders[index]];
    return index;
  };
  for (std::size_t i = 0; i < count_; ++i) {
    for (const Relation relation : relations) {
      for (const std::size_t other : of(i, relation)) {
        const auto [low, high] = std::minmax({leader_of(i), leader_of(other)});
        leaders[high] = low;
      }
    }
  }
  for (std::size_t i = 0; i < count_; ++i) leaders[i] = leader_of(i);
  return leaders;
}

bool is_earlier_stage(const Test& one, const Test& test) {
  const Settings& before = *one.settings;
  return before.stage && before.stage < test.settings->stage &&
         before.suite == test.settings->suite && one.variant == test.variant;
}

void choose_prerequisites(std::span<const Test> tests, std::vector<bool>& chosen) {
  choose_prerequisites([&](std::size_t i) -> const Test& { return tests[i]; }, chosen);
}

void choose_prerequisites(const TestAt& test_at, std::vector<bool>& chosen) {
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> latest;
  const auto latest_of = [&](const Test& test) -> std::size_t& {
    return latest[{test.settings->suite, test.variant}];
  };
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const std::optional<std::size_t>& stage = test_at(i).settings->stage;
    if (stage && chosen[i]) latest_of(test_at(i)) = std::max(latest_of(test_at(i)), *stage);
  }
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const std::optional<std::size_t>& stage = test_at(i).settings->stage;
    if (stage && *stage < latest_of(test_at(i))) chosen[i] = true;
  }
  TiedTests(chosen.size(), test_at).follow({&Ties::brings}, chosen);
}

std::vector<Test> with_prerequisites(std::span<const Test> tests,
                                     const std::function<bool(const Test&)>& is_chosen) {
  std::vector<bool> chosen;
  for (const Test& test : tests) chosen.push_back(is_chosen(test));
  choose_prerequisites(tests, chosen);
  std::vector<Test> result;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (chosen[i]) result.push_back(tests[i]);
  }
  return result;
}

}  // namespace assay
