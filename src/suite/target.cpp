#include "suite/target.hpp"

#include <fmt/core.h>

#include "formats/launch.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// The suite in an id of the form SUITE:PATH; else empty.
std::string_view suite_in_id(const Test& test) {
  const std::size_t colon = test.id.find(':');
  if (colon == std::string::npos) return {};
  // A file's own name may hold a colon too.
  std::string_view path = test.id;
  while (consume(path, "../")) {
  }
  if (test.path.ends_with(fmt::format("/{}", path))) return {};
  return std::string_view(test.id).substr(0, colon);
}

}  // namespace

bool Target::covers(const Test& test) const {
  if (!is_within(test.path, path)) return false;
  const std::string_view own = suite_in_id(test);
  return suite.empty() || suite == own || (own.empty() && suite == test.settings->suite);
}

Target target_of(const std::string& argument, const std::string& root) {
  Target target{.text = argument, .path = absolute_path(argument)};
  if (const std::size_t colon = argument.find(':');
      !exists(target.path) && colon != std::string::npos) {
    target.suite = argument.substr(0, colon);
    target.path = absolute_path(argument.substr(colon + 1), root);
  }
  if (argument.empty() || !exists(target.path)) {
    throw Error(fmt::format("{}: no such file or folder", argument));
  }
  // The root has its links resolved, so a path that reaches it through one must too.
  if (!is_within(target.path, root)) {
    const std::string real =
        is_folder(target.path)
            ? real_path(target.path)
            : join(real_path(std::string(folder_of(target.path))), file_name(target.path));
    if (is_within(real, root) || is_within(root, real)) target.path = real;
  }
  return target;
}

std::string argument_for(const Test& test) {
  if (!suite_in_id(test).empty()) return test.id;
  return as_argument(relative_path(test.path, start_folder()));
}

}  // namespace assay
