#include "suite/affected.hpp"

#include <algorithm>
#include <set>

#include "formats/launch.hpp"
#include "formats/registry.hpp"
#include "match/glob.hpp"
#include "suite/project.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// The globs for the references and the input that the test's settings name.
std::vector<Glob> named_files(const Test& test) {
  const Settings& settings = *test.settings;
  std::vector<std::string> templates = core_keys.references.of(settings);
  for (const auto& [output, references] : core_keys.outputs.of(settings))
    templates.insert(templates.end(), references.begin(), references.end());
  if (!core_keys.input.of(settings).empty()) templates.push_back(core_keys.input.of(settings));
  std::vector<Glob> globs;
  for (const std::string& text : templates) {
    const std::string glob = expand_glob(text, test);
    globs.emplace_back(glob + "{,.diff}");
    if (!test.variant.empty()) globs.emplace_back(variant_file(test, glob) + "{,.diff}");
  }
  return globs;
}

// "a.test.ref" and "a.in" go with "a.test", unless they are tests themselves.
bool is_namesake(const Test& test, std::string_view path) {
  std::string_view name = file_name(path);
  return folder_of(path) == folder_of(test.path) && consume(name, stem_of(test.path)) &&
         name.starts_with('.');
}

bool owns_any(const Test& test, std::span<const std::string> paths,
              const std::set<std::string_view>& test_files) try {
  const std::vector<Glob> named = named_files(test);
  const std::string settings_file = join(test.settings->root, project_file);
  const auto is_own = [&](const std::string& path) {
    return is_within(path, test.path) || is_within(test.path, path) || path == settings_file ||
           (test.entry && path == test.entry->file) ||
           (is_namesake(test, path) && !test_files.contains(path)) ||
           std::ranges::any_of(named, [&](const Glob& glob) { return glob.matches(path); });
  };
  return std::ranges::any_of(paths, is_own) || format_named(test.format).reads(test, paths);
} catch (const Error&) {
  return true;  // it is broken, which must fail and not go unseen
}

}  // namespace

bool mirrors(std::string_view test_folder, std::string_view source_folder) {
  const std::vector<std::string_view> whole_test = split_words(test_folder, "/");
  const std::vector<std::string_view> whole_source = split_words(source_folder, "/");
  const auto [test_rest, source_rest] = std::ranges::mismatch(whole_test, whole_source);
  const std::span test(test_rest, whole_test.end());
  std::span source(source_rest, whole_source.end());
  if (source.size() > 1 && source.front() == "src") source = source.subspan(1);
  if (source.empty()) return false;
  // From some depth on, one of the two paths starts with the other.
  for (std::size_t depth = 1; depth < test.size(); ++depth) {
    const auto [in_test, in_source] = std::ranges::mismatch(test.subspan(depth), source);
    if (in_test == test.end() || in_source == source.end()) return true;
  }
  return false;
}

std::vector<bool> affected_by(std::span<const Test> tests, std::span<const std::string> changed) {
  std::set<std::string_view> test_files;
  for (const Test& test : tests) test_files.insert(test.path);
  std::set<std::string_view> folders;
  for (const std::string& path : changed) folders.insert(folder_of(path));

  std::vector<bool> affected;
  for (const Test& test : tests) {
    const auto is_mirrored = [&](std::string_view folder) {
      return mirrors(folder_of(test.path), folder);
    };
    affected.push_back(std::ranges::any_of(folders, is_mirrored) ||
                       owns_any(test, changed, test_files));
  }
  return affected;
}

}  // namespace assay
