#include "formats/build_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "formats/launch.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// Each comes after those that it waits for, and else by priority, and else as listed.
std::vector<std::size_t> running_order(const BuildFolder& folder) {
  const std::vector<BuildEntry>& entries = folder.entries;
  std::vector<std::size_t> wished(entries.size());
  std::iota(wished.begin(), wished.end(), 0);
  std::ranges::stable_sort(wished, std::greater{},
                           [&](std::size_t i) { return entries[i].ties.priority; });
  enum class State : char { unseen, waiting, placed };
  std::vector<State> states(entries.size());
  std::vector<std::size_t> order;
  std::vector<std::pair<std::size_t, std::size_t>> chain;  // each with how many it has looked at
  const auto enter = [&](std::size_t index) {
    if (states[index] == State::waiting) {
      throw Error(fmt::format("{}: the tests {} and {} wait for each other, so neither can start",
                              shown_path(folder.path), entries[index].name,
                              entries[chain.back().first].name));
    }
    if (states[index] == State::placed) return;
    states[index] = State::waiting;
    chain.emplace_back(index, 0);
  };
  for (const std::size_t first : wished) {
    for (enter(first); !chain.empty();) {
      auto& [index, seen] = chain.back();
      if (const Ties::Numbers& after = entries[index].ties.after; seen < after.size()) {
        enter(after[seen++]);
        continue;
      }
      states[index] = State::placed;
      order.push_back(index);
      chain.pop_back();
    }
  }
  return order;
}

}  // namespace

void make_names_unique(std::span<std::string* const> names) {
  std::unordered_map<std::string_view, std::size_t> uses(names.size());
  for (const std::string* name : names) uses.try_emplace(*name);
  for (std::string* name : names) {
    std::size_t& count = uses.at(*name);
    if (++count == 1) continue;
    while (uses.contains(fmt::format("{} ({})", *name, count))) ++count;
    *name += fmt::format(" ({})", count);
  }
}

bool BuildFormat::reads(const Test& test, std::span<const std::string> paths) const {
  if (facts.has_unknown_sources) return Format::reads(test, paths);
  const std::string& folder = test.entry->file;
  const auto is_outside = [&](const std::string& path) { return !is_within(path, folder); };
  return std::ranges::any_of(paths, is_outside) ||
         (!paths.empty() &&
          !configure_hint(folder_at(folder)).empty());  // it holds the sources too
}

FoundFile folder_at(const std::string& path) {
  return {.folder = path,
          .beside = [&path](std::string_view name) { return exists(join(path, name)); }};
}

void settle_entries(BuildFolder& folder) {
  std::vector<std::string*> names;
  names.reserve(folder.entries.size());
  for (BuildEntry& entry : folder.entries) names.push_back(&entry.name);
  make_names_unique(names);
  const std::vector<std::size_t> order = running_order(folder);
  std::vector<std::size_t> numbers(order.size());
  for (std::size_t number = 0; number < order.size(); ++number) numbers[order[number]] = number;
  std::vector<BuildEntry> settled;
  settled.reserve(order.size());
  for (const std::size_t index : order) {
    Ties& ties = settled.emplace_back(std::move(folder.entries[index])).ties;
    ties.number = numbers[index];
    if (ties.in_turn) ties.phase = ties.number;
    for (Ties::Numbers* others : {&ties.after, &ties.brings, &ties.relies_on, &ties.undone_by}) {
      for (std::size_t& other : *others) other = numbers[other];
    }
  }
  folder.entries = std::move(settled);
}

void throw_unusable(const std::string& folder, std::string_view problem,
                    std::string_view mending_command) {
  throw Error(fmt::format("{} {}; run `{}`",
                          folder == start_folder() ? "this folder" : shown_path(folder), problem,
                          mending_command));
}

void require_unmoved(const std::string& folder, const std::string& configured_at,
                     std::string_view mending_command) {
  if (real_path(folder) == real_path(configured_at)) return;
  throw_unusable(
      folder,
      fmt::format("was moved or copied from {}, and its tests still point there", configured_at),
      mending_command);
}

std::string script_of(const Texts& words, const BuildFolder::Relocation& moved) {
  Command command;
  for (const std::string& word : words) command.argv.push_back(moved(word));
  return command_text(command);
}

std::string path_to_type(std::string_view path) {
  const std::string relative = relative_path(path, start_folder());
  return shell_quote(as_argument(relative.size() < path.size() ? relative : std::string(path)));
}

}  // namespace assay
