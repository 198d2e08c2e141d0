#include "run/local_executor.hpp"

#include <fmt/core.h>

#include "formats/registry.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// A relative path that cannot climb out of its folder, and that no other text maps to.
std::string contained(std::string_view path) {
  std::string result;
  for (const std::string_view part : split_words(path, "/")) {
    if (!result.empty()) result += '/';
    if (part == ".." || part == "." || part.starts_with('%')) result += '%';
    result += part;
  }
  return result;
}

}  // namespace

Needs LocalExecutor::needs(std::size_t index) const {
  const Test& test = tests_[index];
  const Settings& settings = *test.settings;
  Needs needs{.resources = {{cpu_resource, 1}}};
  for (const std::string& lock : settings.locks) needs.resources["lock " + lock] = 1;
  if (options_.show_windows && has_tag(settings, "gui")) needs.resources["display"] = 1;
  if (settings.serial) needs.steps.push_back({"suite " + settings.suite, index});
  // One file's variants share its folder, and so whatever it writes there.
  if (!test.variant.empty()) needs.steps.push_back({"file " + test.path, index});
  return needs;
}

Verdict LocalExecutor::execute(std::size_t index, const std::stop_token& stop) {
  const Test& test = tests_[index];
  const std::string folder = fmt::format("{}/{}{}{}", options_.run_folder, options_.attempt,
                                         test.variant.empty() ? "" : "-", test.variant);
  Attempt attempt{
      .stem = join(folder, contained(test.id)),
      .suite_tmp = fmt::format("{}/tmp/{}", options_.run_folder, contained(test.settings->suite)),
      .stop = stop,
      .keep_output = options_.keep_output,
      .interactive = options_.interactive};
  std::shared_ptr<const Display> display;
  if (!options_.show_windows && has_tag(*test.settings, "gui")) {
    display = displays_.borrow();
    attempt.env = display->environment();
  }
  Verdict verdict = format_named(test.format).run(test, attempt);
  // Only a suite can ask for {tmp}.
  if (verdict.outcome.status != Status::fail && !test.settings->suite.empty()) {
    remove_tree(attempt.stem + ".tmp");
  }
  return verdict;
}

}  // namespace assay
