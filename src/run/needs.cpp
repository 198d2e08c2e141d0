#include "run/needs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/registry.hpp"
#include "model/prerequisites.hpp"
#include "settings/serial_cases.hpp"
#include "settings/target_keys.hpp"

namespace assay {
namespace {

Counts resources_of(const Test& test, const Counts& offered) {
  Counts counts;
  const std::optional<DeviceNeed> device_need = format_named(test.format).device_need(test);
  if (const auto most = device_need ? offered.find(device_need->resource) : offered.end();
      most != offered.end()) {
    // A job that needs more than there are must start all the same, to fail.
    counts[device_need->resource] = std::clamp<std::size_t>(most->second, 1, device_need->count);
  } else {
    counts[cpu_resource] = test.ties ? test.ties->processors : 1;
  }
  // They take turns, so that no window covers another's or takes its focus.
  if (opens_windows(test)) counts[display_resource] = 1;
  return counts;
}

}  // namespace

TestNeeds::TestNeeds(std::span<const Test> tests) : tests_(tests) {
  for (const Test& test : tests) {
    if (test.settings->stage || has_fixture(test))
      unit_order_.try_emplace({test.settings->suite, test.variant}, unit_order_.size());
  }
  const std::vector<std::size_t> leaders = TiedTests(tests).clusters({&Ties::brings});
  for (std::size_t i = 0; i < tests.size(); ++i) {
    const Test& test = tests[i];
    if (test.ties)
      visit_order_.try_emplace({test.settings->suite, test.variant}, visit_order_.size());
    if (serial_family_of(test) != 0) {
      const bool goes_on =
          i != 0 && tests[i - 1].as_case && tests[i - 1].as_case->family == test.as_case->family;
      turns_[i] = goes_on ? turns_.at(i - 1) : i;
    }
    if (test.ties && (test.ties->in_turn || !test.ties->after.empty()))
      chained_folders_.insert(test.entry->file);
    if (leaders[i] != i) tied_groups_[i] = tied_groups_[leaders[i]] = leaders[i];
  }
  std::map<std::string, std::vector<std::size_t>> writers;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    for (std::string& path : format_named(tests[i].format).shared_outputs(tests[i]))
      writers[std::move(path)].push_back(i);
  }
  for (const auto& [path, indexes] : writers) {
    // A test's variants take turns as it is.
    if (tests[indexes.front()].id == tests[indexes.back()].id) continue;
    for (const std::size_t index : indexes) contested_.emplace(index, path);
  }
}

void TestNeeds::add_ties(std::size_t index, Needs& needs) const {
  const Test& test = tests_[index];
  const Ties& ties = *test.ties;
  for (const std::string& lock : ties.locks) needs.locks.push_back("lock " + lock);
  needs.alone = ties.alone;
  const std::size_t visit = visit_order_.at({test.settings->suite, test.variant});
  needs.steps.push_back({"folder " + test.entry->file, (visit << 32U) + ties.phase});
  if (const auto group = tied_groups_.find(index); group != tied_groups_.end())
    needs.group = fmt::format("tied {}", group->second);
}

Needs TestNeeds::of(std::size_t index, const Counts& most) const {
  const Test& test = tests_[index];
  const Settings& settings = *test.settings;
  Needs needs{.resources = resources_of(test, most)};
  for (const std::string& lock : core_keys.locks.of(settings))
    needs.locks.push_back("lock " + lock);
  for (auto [file, end] = contested_.equal_range(index); file != end; ++file)
    needs.locks.push_back("file " + file->second);

  if (test.ties) add_ties(index, needs);
  const bool is_away = venue_of(settings) != Venue::home;
  needs.alone = needs.alone || (!is_away && watches_kernel(test));
  // Targets share no files, so a test must run where those before it did.
  if (is_away && (settings.stage || core_keys.serial.of(settings) ||
                  (test.ties && chained_folders_.contains(test.entry->file))))
    needs.group = fmt::format("away {} {}", settings.suite, test.variant);
  // The cases of a serial program take one turn, in which they run a batch at a time.
  std::size_t turn = index;
  if (test.as_case) needs.family = test.as_case->family;
  if (serial_family_of(test) != 0) {
    turn = turns_.at(index);
    needs.locks.push_back(fmt::format("family {}", needs.family));
  }
  // Such a suite runs whole under one variant before it starts under the next.
  if (const auto unit = unit_order_.find({settings.suite, test.variant});
      unit != unit_order_.end()) {
    needs.steps.push_back(
        {"suite " + settings.suite, (unit->second << 32U) + settings.stage.value_or(0)});
    // What a setup starts may be within reach of its own machine only.
    if (has_fixture(test) || is_away) needs.group = std::to_string(unit->second);
    if (core_keys.serial.of(settings))
      needs.steps.push_back(
          {fmt::format("stage {} {}", unit->second, settings.stage.value_or(0)), turn});
    return needs;
  }
  if (core_keys.serial.of(settings)) needs.steps.push_back({"suite " + settings.suite, turn});
  // One file's variants share its folder, and so whatever it writes there.
  if (!test.variant.empty())
    needs.steps.push_back({"file " + test.path + (test.entry ? test.entry->name : ""), index});
  return needs;
}

}  // namespace assay
