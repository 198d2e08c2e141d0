#include "accept/file_users.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "accept/refusal.hpp"
#include "formats/registry.hpp"
#include "suite/discover.hpp"
#include "suite/walk.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

std::string label_for(const std::map<std::string, std::string>& labels, const std::string& file) {
  const auto found = labels.find(file);
  return found != labels.end() ? found->second : "";
}

void require_no_part_of_a_test(const Test& test, const std::string& file, const FileUsers& users) {
  const std::vector<std::string> inputs = format_named(test.format).inputs(test);
  // A file that is no input only names the test, and may as well be its reference.
  if (file == real_path(test.path) && std::ranges::count(inputs, test.path) != 0)
    throw Error("its reference is the test itself");
  if (file == real_path(join(test.settings->root, project_file)))
    throw Error(fmt::format("its reference is {}", project_file));
  if (const std::string owner = users.owner_of(file); !owner.empty())
    throw Error(
        fmt::format("its reference {} is the source of the test {}", shown_path(file), owner));
  for (const std::string& input : inputs) {
    if (real_path(input) == file)
      throw Doubt(fmt::format("its reference {} is also an input of the test", shown_path(file)));
  }
}

}  // namespace

void FileUsers::add_reader(const std::string& path, JudgedTest reader) {
  const std::string target = real_path(path);
  if (is_link(path)) readers_[real_place(path)].push_back(reader);
  readers_[target].push_back(std::move(reader));
}

void FileUsers::add(const Test& test) try {
  const std::string name = label(test);
  if (!labels_.insert(name).second) return;
  if (test.entry) owners_.try_emplace(real_path(test.entry->file), name);
  for (const std::string& input : format_named(test.format).inputs(test)) {
    if (input == test.path) {
      owners_.try_emplace(real_path(input), name);
    } else if (is_file(input)) {
      consumers_.try_emplace(real_path(input), name);
    }
  }
  for (const Expectation& expectation : format_named(test.format).expectations(test)) {
    std::map<std::string, bool> files;  // true for its own
    for (const References& each : candidates_of(expectation)) {
      files.insert({{each.reference, false}, {each.known_bug, false}});
      files[each.own_reference] = files[each.own_known_bug] = true;
    }
    for (const auto& [path, own] : files)
      add_reader(path, {test.id, name, expectation.output, own});
  }
} catch (const Error&) {
  // A test that is broken fails whatever its references hold.
}

void FileUsers::add(const Result& result) {
  const std::string name = label(result.test);
  if (labels_.contains(name) || !exists(source_of(result.test))) return;
  if (result.verdict.outcome.status == Status::fail && !result.test.settings->abridged) {
    add(result.test);
    return;
  }
  labels_.insert(name);
  bool names_only = false;
  for (const Recording& recording : result.verdict.recordings) {
    if (recording.reference.empty()) continue;
    names_only = names_only || recording.reference == result.test.path;
    for (const std::string& path :
         {recording.reference, with_extension(recording.reference, "diff")})
      add_reader(path, {result.test.id, name, recording.name, true});
  }
  if (!names_only && !result.test.fileless) owners_.try_emplace(real_path(result.test.path), name);
}

std::span<const JudgedTest> FileUsers::readers_of(const std::string& file) const {
  const auto found = readers_.find(file);
  return found != readers_.end() ? found->second : std::span<const JudgedTest>();
}

std::string FileUsers::owner_of(const std::string& file) const { return label_for(owners_, file); }

std::string FileUsers::consumer_of(const std::string& file) const {
  return label_for(consumers_, file);
}

std::vector<Test> project_tests(const std::string& root, const std::set<std::string>& variants,
                                const std::string& state_folder, bool search) {
  const Project project = load_project(root);
  Selection selection{.state_folder = state_folder, .files_only = true};
  if (project.suites.empty()) {
    if (!search) return {};
    selection.paths = {root};
  }
  try {
    std::vector<Test> tests = discover(project, selection);
    std::ranges::remove_copy(variants, std::back_inserter(selection.variants), "");
    if (!selection.variants.empty())
      std::ranges::move(discover(project, selection), std::back_inserter(tests));
    return tests;
  } catch (const Error&) {
    if (project.suites.empty()) return {};  // its tests run only if they are named
    throw;
  }
}

std::string role_of(const std::string& file) {
  const FoundFile seen = found_file_at(file, false);
  if (seen.name == project_file) return "the project's settings";
  if (format_claiming(seen) != nullptr) return "a test";
  if (!owner_of(seen, {}).empty()) return "a reference";
  FileUsers users;
  try {
    for (const Test& test : project_tests(project_root(), {}, {}, false)) users.add(test);
  } catch (const Error&) {
    // A command that needs assay.toml says what is wrong with it.
  }
  if (!users.owner_of(file).empty()) return "a test";
  if (!users.readers_of(file).empty()) return "a reference";
  return users.consumer_of(file).empty() ? "" : "an input of a test";
}

void require_no_source(const Test& test, const std::string& file, const FileUsers& users) {
  if (!format_named(test.format).facts.is_own_reference || file != real_path(test.path))
    require_no_part_of_a_test(test, file, users);
  if (const std::string other = users.consumer_of(file); !other.empty())
    throw Doubt(fmt::format("its reference {} is an input of {}", shown_path(file), other));
}

}  // namespace assay
