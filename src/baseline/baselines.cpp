#include "baseline/baselines.hpp"

#include <fmt/format.h>

#include <set>

#include "model/placeholders.hpp"
#include "settings/core_keys.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// Empty if the test has none.
std::string baseline_path(const Test& test) {
  const std::string& text = core_keys.baseline.of(test);
  if (text.empty()) return {};
  const auto value = [&](std::string_view name) {
    if (name != "root")
      throw Error(fmt::format("baseline {}: {{{}}} has no value here", text, name));
    return test.settings->root;
  };
  return absolute_path(expand(text, value), test.settings->root);
}

// An entry of a build folder may run whole in one run, and split into its cases in another.
bool is_among(const std::set<std::string>& ids, const std::string& id) {
  const std::string below = id + std::string(entry_mark);
  const auto first_case = ids.lower_bound(below);
  if (ids.contains(id) || (first_case != ids.end() && first_case->starts_with(below))) return true;
  for (std::size_t mark = id.find(entry_mark); mark != std::string::npos;
       mark = id.find(entry_mark, mark + 1)) {
    if (ids.contains(id.substr(0, mark))) return true;
  }
  return false;
}

// The file of a test that is not in the run. An id may start with its suite.
std::string file_in(std::string_view id, const std::string& root) {
  const std::string_view file = id.substr(0, id.find(entry_mark));
  const std::size_t colon = file.find(':');
  const bool has_suite = colon != std::string_view::npos && !exists(absolute_path(file, root));
  return std::string(has_suite ? file.substr(colon + 1) : file);
}

}  // namespace

Baselines::Baselines(std::span<const Test> tests, const Warn& warn) {
  for (const Test& test : tests) {
    const std::string path = baseline_path(test);
    if (path.empty() || files_.contains(path)) continue;
    BaselineFile& file = files_[path];
    if (exists(path)) {
      file = parse_baseline(read_file(path), shown_path(path));
    } else {
      warn(
          fmt::format("the baseline {0} does not exist; after this run, `assay accept --baseline "
                      "{1}` writes it",
                      shown_path(path), shell_quote(shown_path(path))));
    }
  }
}

Baselines::Known Baselines::about(const Test& test) const {
  const auto file = files_.empty() ? files_.end() : files_.find(baseline_path(test));
  if (file == files_.end()) return {};
  const auto found = file->second.lines.find(baseline_key(test));
  if (found == file->second.lines.end()) return {};
  return {&found->second, fmt::format("{}:{}", shown_path(file->first), found->second.number)};
}

Texts Baselines::gone(std::span<const Test> tests, Reach reach) const {
  if (files_.empty()) return {};
  std::set<std::string> ids;
  std::set<std::string_view> whole;
  std::set<std::string_view> unknown;  // files that may have more tests
  std::set<std::string_view> variants;
  for (const Test& test : tests) {
    ids.insert(test.id.text());
    variants.insert(test.variant);
    // A program's arguments may be a filter.
    const bool may_lack_some =
        is_unlisted(test) || test.settings->problem || core_keys.arguments.is_set(*test.settings);
    if (reach != Reach::some) (may_lack_some ? unknown : whole).insert(test.id.file);
  }
  const std::string& root = tests.front().settings->root;
  Texts messages;
  std::size_t lines = 0;
  for (const auto& [path, file] : files_) {
    lines += file.lines.size();
    for (const auto& [key, line] : file.lines) {
      if (is_among(ids, key.id)) continue;
      const std::string own = file_in(key.id, root);
      const bool would_have_run = variants.contains(key.variant) && !unknown.contains(own) &&
                                  (reach == Reach::all || whole.contains(own));
      if (would_have_run || !exists(absolute_path(own, root)))
        messages.push_back(fmt::format("{}:{}: there is no test {} any more", shown_path(path),
                                       line.number, key.id));
    }
  }
  if (lines > 1 && messages.size() == lines)
    messages.push_back(fmt::format(
        "all of those tests seem to be gone; ids are paths from the project root, which is {}",
        root));
  return messages;
}

}  // namespace assay
