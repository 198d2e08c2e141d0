#include "suite/path_argument.hpp"

#include <fmt/format.h>

#include "formats/launch.hpp"
#include "formats/registry.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// The suite in an id of the form SUITE:PATH; else empty.
std::string_view suite_in_id(const Test& test) {
  std::string_view path = test.id;
  if (test.entry) path = path.substr(0, path.rfind(entry_mark));
  const std::size_t colon = path.find(':');
  if (colon == std::string::npos) return {};
  // A file's own name may hold a colon too.
  while (consume(path, "../")) {
  }
  const std::string end = fmt::format("/{}", path);
  if (test.path.ends_with(end) || (test.entry && test.entry->file.ends_with(end))) return {};
  return std::string_view(test.id).substr(0, colon);
}

bool is_entry(const ContainerEntry& entry, std::string_view wanted) {
  // A list line's name without its hash will do.
  return entry.name == wanted || std::to_string(entry.line) == wanted ||
         entry.name.substr(0, entry.name.rfind('-')) == wanted;
}

// Takes off "::NAME", or ":LINE" as messages have it.
std::string take_entry(std::string_view& argument) {
  std::size_t mark = argument.find(entry_mark);
  if (mark == std::string_view::npos) {
    mark = argument.find_last_not_of("0123456789");
    if (mark == std::string_view::npos || argument[mark] != ':') return {};
  }
  std::string entry(
      argument.substr(std::min(argument.find_first_not_of(':', mark), argument.size())));
  argument = argument.substr(0, mark);
  return entry;
}

}  // namespace

bool PathArgument::covers(const Test& test) const {
  const bool lists_it = test.entry && is_within(test.entry->file, path);
  if (entry.empty() ? !lists_it && !is_within(test.path, path)
                    : !lists_it || !is_entry(*test.entry, entry))
    return false;
  const std::string_view own = suite_in_id(test);
  return suite.empty() || suite == own || (own.empty() && suite == test.settings->suite);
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
  }
  if (rest.empty() || !exists(target.path)) {
    throw Error(fmt::format("{}: no such file or folder", argument));
  }
  if (marks_test_folder(file_name(target.path))) target.path = std::string(folder_of(target.path));
  // The root has its links resolved, so a path that reaches it through one must too.
  if (!is_within(target.path, root)) {
    const std::string real =
        is_folder(target.path) ? real_path(target.path) : real_place(target.path);
    if (is_within(real, root) || is_within(root, real)) target.path = real;
  }
  return target;
}

std::string argument_for(const Test& test) {
  const std::string& file = test.entry ? test.entry->file : test.path;
  const std::string entry = test.entry ? std::string(entry_mark) + test.entry->name : "";
  if (const std::string_view suite = suite_in_id(test); !suite.empty()) {
    return fmt::format("{}:{}{}", suite, relative_path(file, test.settings->root), entry);
  }
  return as_argument(relative_path(file, start_folder())) + entry;
}

}  // namespace assay
