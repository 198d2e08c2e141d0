#include "coverage/claims.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "formats/registry.hpp"
#include "model/diagnostic.hpp"
#include "sys/content.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::coverage {
namespace {

constexpr std::string_view start_marker = "@START_TEST_COVERAGE@";
constexpr std::string_view end_marker = "@END_TEST_COVERAGE@";

// The names in part of a line, without comment marks. A remark may follow in brackets.
std::vector<std::string_view> names_in(std::string_view text) {
  std::vector<std::string_view> names;
  const auto starts_name = [](char c) { return is_word(c) || c == '?'; };
  text.remove_prefix(std::ranges::find_if(text, starts_name) - text.begin());
  for (std::string_view word : split_words(text.substr(0, text.find('(')), " \t\r\n,;")) {
    if (names.empty() && (equal_nocase(word, "rem") || word == "dnl")) continue;
    while (!word.empty() && !starts_name(word.front())) word.remove_prefix(1);
    while (!word.empty() && !is_word(word.back()) && word.back() != '@') word.remove_suffix(1);
    if (!word.empty()) names.push_back(word);
  }
  return names;
}

// The folder above the nearest `tests`, else the test's own. One above the project does not count.
std::string_view module_of(const Test& test) {
  const std::string_view own = folder_of(test.path);
  for (std::string_view folder = own; folder != "/"; folder = folder_of(folder)) {
    if (equal_nocase(file_name(folder), "tests")) return file_name(folder_of(folder));
    if (folder == test.settings->root) break;
  }
  return file_name(own);
}

}  // namespace

// foo.test may be built from foo.test.c or foo.c, or may run one of them.
std::set<std::string> Sources::of(const Test& test) {
  const std::string folder(folder_of(test.path));
  const auto [entry, fresh] = names_.try_emplace(folder);
  auto& names = entry->second;
  if (fresh) {
    for (FolderEntry& each : list_folder(folder)) names.insert(names.end(), std::move(each.name));
  }
  static constexpr auto extensions = std::to_array<std::string_view>(
      {"c", "cc", "cpp", "cxx", "C", "CPP", "m", "s", "S", "rs", "go", "pl", "py", "sh"});
  std::set<std::string> files{test.path};
  for (const std::string_view base : {file_name(test.path), stem_of(test.path)}) {
    const std::string start = fmt::format("{}.", base);
    for (auto name = names.lower_bound(start); name != names.end() && name->starts_with(start);
         ++name) {
      // One with a reference is a test in its own right.
      if (std::ranges::count(extensions, name->substr(start.size())) != 0 &&
          !names.contains(*name + ".ref"))
        files.insert(join(folder, *name));
    }
  }
  return files;
}

std::vector<ApiClaim> parse_claims(std::string_view text, const std::string& file,
                                   std::string_view default_module) {
  std::vector<ApiClaim> claims;
  if (!contains(text, "_TEST_COVERAGE@")) return claims;
  const std::vector<std::string_view> lines = split_lines(without_bom(text));
  std::size_t opened = 0;  // the line of the open block
  const auto fail_unclosed = [&] {
    throw Error(file, opened, lines[opened - 1],
                fmt::format("this coverage block is never closed by {}", end_marker));
  };
  for (std::size_t number = 1; number <= lines.size(); ++number) {
    std::string_view rest = lines[number - 1];
    if (const std::size_t start = rest.find(start_marker); start != std::string_view::npos) {
      if (opened != 0) fail_unclosed();
      opened = number;
      rest.remove_prefix(start + start_marker.size());
    }
    const std::size_t end = rest.find(end_marker);
    if (opened == 0 && end != std::string_view::npos) {
      throw Error(file, number, rest, fmt::format("no {} opens this coverage block", start_marker));
    }
    if (opened == 0) continue;
    for (const std::string_view name : names_in(rest.substr(0, end))) {
      claims.push_back({parse_api(name, default_module), file, number});
    }
    if (end != std::string_view::npos) opened = 0;
  }
  if (opened != 0) fail_unclosed();
  return claims;
}

std::vector<ApiClaim> claims_of(const Test& test, Sources& sources) {
  std::vector<ApiClaim> claims;
  for (const std::string& path : sources.of(test)) {
    if (!is_file(path) || contains(Content::of_file(path).read(0, 512), '\0')) continue;
    for (ApiClaim& claim : parse_claims(read_file(path), shown_path(path), module_of(test))) {
      claims.push_back(std::move(claim));
    }
  }
  for (ApiClaim& claim : format_named(test.format).coverage_of(test).calls)
    claims.push_back(std::move(claim));
  return claims;
}

void keep_covering(std::vector<Test>& tests, std::span<const std::string> apis) {
  Sources sources;
  std::erase_if(tests, [&](const Test& test) {
    return std::ranges::none_of(claims_of(test, sources), [&](const ApiClaim& claim) {
      return std::ranges::any_of(
          apis, [&](const std::string& api) { return answers(claim.api, parse_api(api)); });
    });
  });
  if (tests.empty()) throw Error(fmt::format("no test covers {}", fmt::join(apis, " or ")));
}

}  // namespace assay::coverage
