#include "formats/golden/outputs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "formats/launch.hpp"
#include "formats/reference_glob.hpp"
#include "settings/core_keys.hpp"
#include "sys/clock.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::golden {

Expectation expectation_of(const Test& test, const std::string& name) {
  const Settings& settings = *test.settings;
  const bool plain = name == plain_output;
  const std::vector<std::string>& templates =
      plain ? core_keys.references.of(settings) : core_keys.outputs.of(settings).at(name);
  Expectation expectation{.output = name, .rules = match_rules(test)};
  expectation.references = templates.empty() ? std::vector{with_extension(test.path, "ref")}
                                             : expand_references(templates, test);
  if (core_keys.outputs.of(settings).empty()) expectation.implied = "Test Ok\n";
  const auto names_variant = [](const std::string& text) { return contains(text, "{variant}"); };
  if (test.variant.empty()) return expectation;
  std::string own = plain ? with_extension(test.path, test.variant)
                          : variant_file(test, expectation.references.front());
  if (const auto text = std::ranges::find_if(templates, names_variant);
      text != templates.end() && !exists(own) && !exists(own + ".diff")) {
    // It is the variant's own already. Only if others follow it is there something to fall back on.
    own = templates.size() > 1 && !is_reference_glob(*text, test) ? expand_path(*text, test) : "";
  }
  expectation.variant_reference = std::move(own);
  return expectation;
}

std::map<std::string, std::string> output_paths(const Test& test, const Attempt& attempt,
                                                const std::string& folder) {
  std::map<std::string, std::string> paths;
  for (const auto& [name, references] : core_keys.outputs.of(test)) {
    if (!is_stream(name)) paths[name] = absolute_path(expand_text(name, test, attempt), folder);
  }
  return paths;
}

std::vector<std::string> shared_outputs_of(const Test& test) {
  const Settings& settings = *test.settings;
  if (core_keys.outputs.of(settings).empty()) return {};
  const std::string folder =
      core_keys.cwd.of(settings).empty()
          ? std::string(folder_of(test.path))
          : absolute_path(expand_text(core_keys.cwd.of(settings), test, {}), settings.root);
  std::vector<std::string> shared;
  for (const auto& [name, path] : output_paths(test, {}, folder)) {
    const bool in_view = core_keys.isolate.of(test, true) && !contains(path, "/{suite_tmp}") &&
                         is_within(path, folder) && is_within(real_place(path), real_path(folder));
    if (!in_view && !contains(path, "/{tmp}")) shared.push_back(real_path(path));
  }
  return shared;
}

AwaitedFile::AwaitedFile(std::string path, bool in_view) : path_(std::move(path)) {
  if (in_view) unlink(path_.c_str());
  old_stamp_ = stamp_of(path_);
  // Files get their times from a clock that moves in steps of up to 10 ms.
  if (!old_stamp_.empty()) sleep_seconds(0.011);
}

std::optional<Content> AwaitedFile::written() const {
  if (!is_file(path_) || stamp_of(path_) == old_stamp_) return std::nullopt;
  return Content::of_file(path_);
}

}  // namespace assay::golden
