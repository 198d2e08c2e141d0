#include "formats/golden/references.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "formats/launch.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::golden {
namespace {

struct Candidate {
  std::string path;
  bool exists = false;
};

// Files that come from Windows may have their extension in another case.
Candidate with_extension(const std::string& base, const std::string& extension) {
  const std::string path = fmt::format("{}.{}", base, extension);
  if (exists(path)) return {path, true};
  std::string upper = extension;
  std::ranges::transform(upper, upper.begin(), [](unsigned char c) { return std::toupper(c); });
  for (const std::string& other : {lower(extension), upper}) {
    if (other == extension) continue;
    const std::string respelt = fmt::format("{}.{}", base, other);
    if (exists(respelt)) return {respelt, true};
  }
  return {path, false};
}

}  // namespace

References references_of(const Test& test) {
  const std::string& pattern = test.settings->reference;
  const std::string shared =
      pattern.empty() ? with_extension(test.path, "ref").path : expand_path(pattern, test);
  if (test.variant.empty()) {
    const std::string known_bug = with_extension(shared, "diff").path;
    return {shared, known_bug, shared, known_bug};
  }

  const Candidate own = with_extension(test.path, test.variant);
  const Candidate own_bug = with_extension(own.path, "diff");
  References files{.reference = own.exists ? own.path : shared};
  files.known_bug = own_bug.exists ? own_bug.path : with_extension(files.reference, "diff").path;
  const bool shared_is_own = contains(pattern, "{variant}");
  files.own_reference = shared_is_own ? files.reference : own.path;
  files.own_known_bug = shared_is_own ? files.known_bug : own_bug.path;
  return files;
}

std::string short_name(const Test& test, const std::string& path) {
  if (folder_of(path) == folder_of(test.path)) return std::string(file_name(path));
  return project_path(test, path);
}

}  // namespace assay::golden
