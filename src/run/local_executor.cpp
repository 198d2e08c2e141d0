#include "run/local_executor.hpp"

#include <fmt/core.h>

#include "formats/registry.hpp"
#include "sys/clock.hpp"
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

bool has_fixture(const Settings& settings) {
  return !settings.fixture.setup.empty() || !settings.fixture.teardown.empty();
}

}  // namespace

LocalExecutor::LocalExecutor(std::span<const Test> tests, ExecutionOptions options,
                             const std::stop_token& stop)
    : tests_(tests),
      options_(std::move(options)),
      views_(join(options_.run_folder, "views"),
             {real_path(options_.state_folder), real_path(options_.run_folder)}) {
  std::map<std::string, std::vector<const Test*>> equipped;
  for (const Test& test : tests) {
    const Settings& settings = *test.settings;
    if (has_tag(settings, "gui")) gui_suites_.insert(settings.suite);
    if (settings.stage || has_fixture(settings))
      unit_order_.try_emplace({settings.suite, test.variant}, unit_order_.size());
    if (has_fixture(settings)) {
      Attempt own = attempt_for(test, {});
      own.stem = own.suite_tmp;
      fixtures_.try_emplace({settings.suite, test.variant}, test, std::move(own), options_.warn)
          .first->second.add_test();
    }
    if (format_named(test.format).needs_equipment(test) &&
        !conditions_.check(test, attempt_for(test, stop))) {
      equipped[test.format].push_back(&test);
    }
  }
  for (const auto& [format, its_tests] : equipped)
    equipment_[format] = format_named(format).equip(its_tests, options_.warn);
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
  if (const auto equipment = equipment_.find(test.format); equipment != equipment_.end()) {
    equipment->second->adjust(test, needs);
  }
  // Such a suite runs whole under one variant before it starts under the next.
  if (const auto unit = unit_order_.find({settings.suite, test.variant});
      unit != unit_order_.end()) {
    needs.steps.push_back(
        {"suite " + settings.suite, (unit->second << 32U) + settings.stage.value_or(0)});
    if (settings.serial)
      needs.steps.push_back(
          {fmt::format("stage {} {}", unit->second, settings.stage.value_or(0)), index});
    return needs;
  }
  if (settings.serial) needs.steps.push_back({"suite " + settings.suite, index});
  // One file's variants share its folder, and so whatever it writes there.
  if (!test.variant.empty())
    needs.steps.push_back({"file " + test.path + (test.entry ? test.entry->name : ""), index});
  return needs;
}

std::map<std::string, std::size_t> LocalExecutor::capacities() const {
  std::map<std::string, std::size_t> all;
  for (const auto& [format, equipment] : equipment_) all.merge(equipment->capacities());
  return all;
}

Attempt LocalExecutor::attempt_for(const Test& test, const std::stop_token& stop) {
  const std::string own =
      fmt::format("{}{}{}", options_.attempt, test.variant.empty() ? "" : "-", test.variant);
  const auto equipment = equipment_.find(test.format);
  return {.stem = fmt::format("{}/{}/{}", options_.run_folder, own, contained(test.id)),
          // Each setup starts with an empty folder.
          .suite_tmp =
              fmt::format("{}/tmp{}/{}", options_.run_folder,
                          has_fixture(*test.settings) ? own : "", contained(test.settings->suite)),
          .stop = stop,
          .keep_output = options_.keep_output,
          .interactive = options_.interactive,
          .views = &views_,
          .equipment = equipment != equipment_.end() ? equipment->second.get() : nullptr};
}

Verdict LocalExecutor::run_test(const Test& test, SuiteFixture* fixture,
                                const std::stop_token& stop) try {
  Attempt attempt = attempt_for(test, stop);
  if (auto verdict = conditions_.check(test, attempt)) return std::move(*verdict);
  attempt.env = display_for(test);
  if (auto verdict = fixture != nullptr ? fixture->prepare(attempt.env, stop) : std::nullopt)
    return std::move(*verdict);
  const double start = run_time();
  Verdict verdict = format_named(test.format).run(test, attempt);
  verdict.outcome.seconds = run_time() - start;
  // Only settings can ask for {tmp}.
  if (verdict.outcome.status != Status::fail && !test.settings->origins.empty())
    remove_tree(attempt.stem + ".tmp");
  return verdict;
} catch (const Shortage&) {
  throw;
} catch (const Error& error) {
  return setup_failure(error);
}

Verdict LocalExecutor::execute(std::size_t index, const std::stop_token& stop) {
  const Test& test = tests_[index];
  const auto found = fixtures_.find({test.settings->suite, test.variant});
  SuiteFixture* fixture = found != fixtures_.end() ? &found->second : nullptr;
  Verdict verdict = run_test(test, fixture, stop);
  if (fixture != nullptr) fixture->finish_test();
  if (test.settings->ignore && verdict.outcome.status == Status::fail)
    verdict.outcome.status = Status::ignored;
  return verdict;
}

}  // namespace assay
