#include "suite/path_argument.hpp"

#include <fmt/format.h>

#include "formats/launch.hpp"
#include "formats/registry.hpp"
#include "suite/build_tests.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

bool is_program_of(const Test& test, const std::string& path) {
  return test.fileless && test.path == path && test.entry->file != path;
}

bool is_entry(const ContainerEntry& entry, std::string_view wanted) {
  return entry.is_called(wanted) ||
         (wanted.ends_with('/') && entry.is_called(wanted.substr(0, wanted.size() - 1))) ||
         (entry.line != 0 && std::to_string(entry.line) == wanted);
}

// Takes off "::NAME", or ":LINE" as messages have it.
std::string take_entry(std::string_view& argument) {
  std::size_t mark = argument.find(entry_mark);
  if (mark == std::string_view::npos) {
    mark = argument.find_last_not_of("0123456789");
    if (mark == std::string_view::npos || argument[mark] != ':') return {};
  }
  std::string entry(argument.substr(
      mark + (argument.substr(mark).starts_with(entry_mark) ? entry_mark.size() : 1)));
  argument = argument.substr(0, mark);
  return entry;
}

}  // namespace

bool PathArgument::reaches(const Test& test) const {
  if (!suite.empty() && suite != test.settings->suite) return false;
  if (build_format != nullptr && build_format->name() != test.format) return false;
  if (test.entry && is_within(test.entry->file, path)) return true;
  if (test.fileless && test.path == path) return is_of_build_folder(test);
  return is_within(test.path, path) ||
         (!test.entry && is_within(path, test.path) && is_of_build_folder(test));
}

bool PathArgument::covers(const Test& test) const {
  if (!reaches(test) || entry.empty()) return reaches(test);
  // In a Kyuafile, the name of a program's case is PROGRAM:CASE.
  if (is_program_of(test, path)) return test.entry->name.ends_with(":" + entry);
  return test.entry && is_within(test.entry->file, path) && is_entry(*test.entry, entry);
}

bool PathArgument::names_case_of(const Test& test) const {
  if (entry.empty() || !reaches(test)) return false;
  if (source_of(test) != path) return is_program_of(test, path);
  return !test.entry || test.entry->name.empty() || entry.starts_with(test.entry->name + ":");
}

bool PathArgument::may_lie_in(const Test& test) const {
  if (names_case_of(test)) return true;
  const std::string_view name = test.id.name;
  return test.entry && is_top_file(file_name(name)) && reaches(test) &&
         entry.starts_with(name.substr(0, name.size() - file_name(name).size()));
}

PathArgument path_argument_of(const std::string& argument, const std::string& root) {
  PathArgument target{.text = argument, .path = absolute_path(argument)};
  std::string_view rest = argument;
  if (!exists(target.path)) {
    target.entry = take_entry(rest);
    target.path = absolute_path(rest);
  }
  if (const std::size_t colon = rest.find(':');
      !exists(target.path) && colon != std::string::npos) {
    target.suite = rest.substr(0, colon);
    target.path = absolute_path(rest.substr(colon + 1), root);
    // That is how kyua names a case.
    if (const std::string program = absolute_path(target.suite);
        !exists(target.path) && target.entry.empty() && is_executable(program) && is_file(program))
      target = {.text = argument, .path = program, .entry = std::string(rest.substr(colon + 1))};
  }
  for (const Format* format : all_formats()) {
    const std::string extension(format->facts.default_extension);
    if (!extension.empty() && !exists(target.path) &&
        is_file(with_extension(target.path, extension)))
      target.path = with_extension(target.path, extension);
  }
  if (rest.empty() || !exists(target.path)) {
    throw Error(fmt::format("{}: no such file or folder", argument));
  }
  target.build_format = format_of_top_file(file_name(target.path));
  if (marks_test_folder(file_name(target.path)) || target.build_format != nullptr)
    target.path = std::string(folder_of(target.path));
  // The root has its links resolved, so a path that reaches it through one must too.
  if (!is_within(target.path, root)) {
    const std::string real =
        is_folder(target.path) ? real_path(target.path) : real_place(target.path);
    if (is_within(real, root) || is_within(root, real)) target.path = real;
  }
  return target;
}

bool looks_like_entry(std::string_view word) {
  return contains(word, entry_mark) && !contains(word.substr(0, word.find(entry_mark)), ' ');
}

std::string argument_for(const Test& test) {
  const std::string& file = test.entry ? test.entry->file : test.path;
  const std::string entry =
      test.entry && !test.entry->name.empty() ? std::string(entry_mark) + test.entry->name : "";
  if (const std::string& suite = test.id.suite; !suite.empty()) {
    return fmt::format("{}:{}{}", suite, relative_path(file, test.settings->root), entry);
  }
  return as_argument(relative_path(file, start_folder())) + entry;
}

}  // namespace assay
