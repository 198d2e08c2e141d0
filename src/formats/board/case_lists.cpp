#include "formats/board/case_lists.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/board/json_value.hpp"
#include "formats/board/test_case.hpp"
#include "settings/core_keys.hpp"
#include "sys/content.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::board {
namespace {

void warn_of_unused_exp(const Test& test, const Case& loaded, const Warn& warn) {
  const auto check = [&](const std::string& path) {
    const auto uses_it = [&](const Member& member) {
      // NAME.exp, or a variant's NAME.VARIANT.exp.
      return stem_of(path) == stem_of(member.expected_file) ||
             stem_of(stem_of(path)) == stem_of(member.expected_file);
    };
    if (!is_file(path) || std::ranges::any_of(loaded.members, uses_it)) return;
    warn(fmt::format("{} belongs to no test{}", shown_path(path),
                     loaded.is_job ? " of its job"
                                   : fmt::format("; {0} looks for {0}.exp", file_name(test.path))));
  };
  if (!loaded.is_job) {
    check(fmt::format("{}/{}.exp", folder_of(test.path), stem_of(test.path)));
    return;
  }
  for (const FolderEntry& entry : list_folder(test.path)) {
    if (ends_with_nocase(entry.name, ".exp")) check(join(test.path, entry.name));
  }
}

}  // namespace

void CaseMarks::add(std::string_view key, const std::string& name, const std::string& base,
                    const std::string& place, const Warn& warn) {
  const std::string mark(key.substr(0, key.find('-')));
  const auto add_case = [&](std::string_view text, const std::string& where,
                            std::initializer_list<std::string_view> folders) {
    for (const std::string_view folder : folders) {
      const std::string path = absolute_path(text, folder);
      if (!exists(path)) continue;
      marks_.emplace(real_path(file_name(path) == job_file ? std::string(folder_of(path)) : path),
                     std::pair(mark, where));
      return;
    }
    warn(fmt::format("{}: {}: no such test case", where, text));
  };
  if (!key.ends_with("-lists")) {
    add_case(name, place, {base});
    return;
  }
  const std::string list = absolute_path(name, base);
  const std::string text = read_file(list);
  std::size_t number = 0;
  for (const std::string_view line : split_lines(without_bom(text))) {
    ++number;
    if (trim(line).empty() || trim(line).starts_with('#')) continue;
    add_case(trim(line), fmt::format("{}:{}", shown_path(list), number),
             {base, start_folder(), folder_of(list)});
  }
}

void CaseMarks::apply(Test& test) const {
  if (marks_.empty()) return;
  for (auto [found, end] = marks_.equal_range(real_path(test.path)); found != end; ++found) {
    const auto& [mark, place] = found->second;
    Settings& settings = own_settings(test);
    if (mark == "regex") core_keys.regex.set(settings, true);
    if (mark == "ignore") core_keys.ignore.set(settings, true);
    if (mark == "skip") core_keys.skip.set(settings, "listed in " + place);
    settings.origins[mark == "regex" ? "match" : mark] = {mark == "regex" ? R"("regex")" : "true",
                                                          place, true};
  }
}

std::vector<std::string> cases_in(const std::string& folder, const Warn& warn) {
  std::vector<std::string> cases;
  for (const FolderEntry& entry : list_folder(folder)) {
    if (entry.name.starts_with('.')) continue;
    std::string path = join(folder, entry.name);
    warn_of_stray_exp(folder, entry.name, warn);
    if (entry.folder ? exists(join(path, job_file))
                     : ends_with_nocase(path, ".py") ||
                           (ends_with_nocase(path, ".json") && !has_json_key(path, suite_keys))) {
      cases.push_back(std::move(path));
    }
  }
  return cases;
}

void add_case(Test test, const CaseMarks& marks, std::vector<Test>& tests, const Warn& warn) {
  if (file_name(test.path) == job_file) test.path = std::string(folder_of(test.path));
  test.id.file = relative_path(test.path, test.settings->root);
  if (!core_keys.timeout.is_set(*test.settings))
    core_keys.timeout.set(own_settings(test), default_timeout);
  marks.apply(test);
  try {
    const Case loaded = load_case(test, warn);
    warn_of_unused_exp(test, loaded, warn);
    const std::shared_ptr<const Settings> own =
        loaded.is_job ? test.settings : loaded.members.front().test.settings;
    for (const auto& [key, overruled] :
         {std::pair("skip", !core_keys.skip.of(test).empty() && core_keys.skip.of(*own).empty()),
          {"ignore", core_keys.ignore.of(test) && !core_keys.ignore.of(*own)},
          {"match", core_keys.regex.of(test) && !core_keys.regex.of(*own)}}) {
      if (overruled)
        warn(fmt::format("{} overrules {}", own->origins.at(key).place,
                         test.settings->origins.at(key).place));
    }
    test.settings = own;
  } catch (const Error&) {
    // It fails in the same way when it is run, unless it is skipped.
  }
  tests.push_back(std::move(test));
}

bool has_json_key(const std::string& path, std::span<const std::string_view> keys) {
  constexpr std::uint64_t sniffed = 4 * mebibyte;
  std::string text;
  try {
    if (is_file(path)) text = Content::of_file(path).read(0, sniffed);
    std::erase(text, '\0');  // so that a key shows in UTF-16 too
    const auto mentioned = [&](std::string_view key) {
      return contains(text, fmt::format(R"("{}")", key));
    };
    if (std::ranges::none_of(keys, mentioned)) return false;
    const JsonValue document = JsonValue::read(path);
    return std::ranges::any_of(keys, [&](std::string_view key) { return document.has(key); });
  } catch (const Error&) {
    return !text.empty();
  }
}

void warn_of_stray_exp(std::string_view folder, std::string_view name, const Warn& warn) {
  if (!warn || (!ends_with_nocase(name, ".py.exp") && !ends_with_nocase(name, ".json.exp"))) return;
  if (exists(join(folder, stem_of(name)))) return;
  warn(fmt::format("{} belongs to no test: there is no {}", shown_path(join(folder, name)),
                   stem_of(name)));
}

}  // namespace assay::board
