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

LocalExecutor::LocalExecutor(std::span<const Test> tests, ExecutionOptions options)
    : tests_(tests), options_(std::move(options)) {
  for (const Test& test : tests) {
    if (has_tag(*test.settings, "gui")) gui_suites_.insert(test.settings->suite);
  }
}

// A suite's cui tests get the display of its gui tests too: Wine ties a whole prefix to the display
// that its first program saw.
EnvChanges LocalExecutor::display_for(const Test& test) {
  if (options_.show_windows || !gui_suites_.contains(test.settings->suite)) return {};
  const std::scoped_lock lock(display_mutex_);
  try {
    if (!display_ || !display_->alive()) display_.emplace(join(options_.run_folder, "xvfb"));
    return display_->environment();
  } catch (const Error&) {
    if (has_tag(*test.settings, "gui")) throw;
    return {};
  }
}

Needs LocalExecutor::needs(std::size_t index) const {
  const Test& test = tests_[index];
  const Settings& settings = *test.settings;
  Needs needs{.resources = {{cpu_resource, 1}}};
  for (const std::string& lock : settings.locks) needs.resources["lock " + lock] = 1;
  // They take turns, so that no window covers another's or takes its focus.
  if (has_tag(settings, "gui")) needs.resources["display"] = 1;
  if (settings.serial) needs.steps.push_back({"suite " + settings.suite, index});
  // One file's variants share its folder, and so whatever it writes there.
  if (!test.variant.empty()) needs.steps.push_back({"file " + test.path, index});
  return needs;
}

Verdict LocalExecutor::execute(std::size_t index, const std::stop_token& stop) {
  const Test& test = tests_[index];
  const std::string folder = fmt::format("{}/{}{}{}", options_.run_folder, options_.attempt,
                                         test.variant.empty() ? "" : "-", test.variant);
  const Attempt attempt{
      .stem = join(folder, contained(test.id)),
      .suite_tmp = fmt::format("{}/tmp/{}", options_.run_folder, contained(test.settings->suite)),
      .env = display_for(test),
      .stop = stop,
      .keep_output = options_.keep_output,
      .interactive = options_.interactive};
  Verdict verdict = format_named(test.format).run(test, attempt);
  // Only a suite can ask for {tmp}.
  if (verdict.outcome.status != Status::fail && !test.settings->suite.empty()) {
    remove_tree(attempt.stem + ".tmp");
  }
  return verdict;
}

}  // namespace assay
