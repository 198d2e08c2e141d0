#include "suite/candidate.hpp"

#include <algorithm>
#include <set>

#include "formats/registry.hpp"
#include "formats/script.hpp"
#include "suite/comment_settings.hpp"
#include "sys/machine.hpp"
#include "sys/parallel.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

bool is_listed_file(const Test& test) { return test.entry && test.entry->file != source_of(test); }

}  // namespace

Warn or_silence(const Warn& warn) {
  return warn ? warn : [](std::string_view /*message*/) {};
}

void examine(Candidate& file, const Warn& warn) {
  const std::string head = read_head(file.test.path);
  file.examined = true;
  file.commented = may_hold_settings(head);
  if (std::exchange(file.guessed, false))
    file.test.format = format_by_content(file.test, head, or_silence(warn)).name();
}

void examine_quietly(std::span<Candidate* const> files) {
  constexpr std::size_t worth_a_thread = 256;
  if (files.size() < 2 * worth_a_thread) return;
  in_parallel(files.size(), std::min(usable_cores(), files.size() / worth_a_thread),
              [&](std::size_t i) {
                Candidate& file = *files[i];
                const std::pair before(file.test.format, file.guessed);
                bool has_warning = false;
                examine(file, [&](std::string_view /*message*/) { has_warning = true; });
                if (has_warning) std::tie(file.test.format, file.guessed) = before;
                file.examined = !has_warning;
              });
}

void add_listed(Candidate file, std::vector<Candidate>& tests, const Warn& warn) {
  std::vector<Test> found;
  try {
    format_named(file.test.format).list_tests(file.test, found, or_silence(warn));
  } catch (const Error& error) {
    own_settings(file.test).problem = error.diagnostic();
    found = {file.test};
  }
  for (Test& test : found) {
    const bool commented = file.commented || test.path != file.test.path;
    tests.push_back({.test = std::move(test),
                     .guessed = file.guessed,
                     .listed = true,
                     .commented = commented,
                     .named = file.named});
  }
}

void name_by_container(Test& test) {
  test.id = TestId(relative_path(test.entry->file, test.settings->root), test.entry->name);
}

void settle_listed_files(std::vector<Candidate>& files, std::size_t first) {
  std::map<std::string, std::set<std::string>> containers;
  for (const Candidate& file : std::span(files).subspan(first)) {
    if (is_listed_file(file.test)) containers[file.test.path].insert(file.test.entry->file);
  }
  if (containers.empty()) return;
  const auto found_twice = [&](const Candidate& file) {
    return !file.test.entry && containers.contains(file.test.path);
  };
  files.erase(
      std::remove_if(files.begin() + static_cast<std::ptrdiff_t>(first), files.end(), found_twice),
      files.end());
  for (Candidate& file : std::span(files).subspan(first)) {
    if (is_listed_file(file.test) && containers[file.test.path].size() > 1)
      name_by_container(file.test);
  }
}

}  // namespace assay
