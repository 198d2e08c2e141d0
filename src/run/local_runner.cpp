#include "run/local_runner.hpp"

#include <fmt/format.h>

#include "cases/failed_cases.hpp"
#include "diagnosis/grouping.hpp"
#include "diagnosis/witness.hpp"
#include "formats/baggage.hpp"
#include "formats/registry.hpp"
#include "match/first_error.hpp"
#include "run/crash_rerun.hpp"
#include "run/excuses.hpp"
#include "run/needs.hpp"
#include "run/test_program.hpp"
#include "settings/target_keys.hpp"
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

std::string own_folder_of(const RunnerSetup& setup) {
  if (setup.station != nullptr) return fmt::format("{}/on/{}", setup.run_folder, setup.site);
  return setup.run_folder + (setup.host.node.empty() ? "" : "/nodes/" + contained(setup.host.node));
}

template <typename Run>
Verdict verdict_or_error(const Run& run) try {
  return run();
} catch (const Shortage&) {
  throw;
} catch (const Error& error) {
  return setup_failure(error);
}

}  // namespace

LocalRunner::LocalRunner(std::span<const Test> tests, RunnerSetup setup, std::size_t round,
                         const std::stop_token& stop)
    : setup_(std::move(setup)),
      round_(round),
      own_folder_(own_folder_of(setup_)),
      folders_(fmt::format("{}/{}", own_folder_, round_)),
      views_(fmt::format("{}/{}/views", own_folder_, round_),
             {real_path(setup_.options.state_folder), real_path(setup_.run_folder)},
             !setup_.host.node.empty()),
      conditions_(setup_.warn, setup_.tracing) {
  ground_.station = setup_.station;
  for (const Test& test : tests) {
    if (watches_kernel(test)) {
      if (setup_.station == nullptr && !ground_.log) ground_.log.emplace(KernelLog::From::now);
      add_to_weaker(target_keys.allow.of(test), excused_reports_);
    }
    const Settings& settings = *test.settings;
    if (opens_windows(test)) gui_suites_.insert(settings.suite);
    if (venue_of(test) == Venue::bare_target) {
      Texts& paths =
          *early_inputs_.try_emplace(settings.suite, std::make_shared<Texts>()).first->second;
      add_to_weaker(early_baggage(test, format_named(test.format)), paths);
    }
    const FixtureKey key = fixture_key(test);
    if (has_fixture(test) && !fixtures_.contains(key)) {
      Attempt own = attempt_for(test, {});
      own.stem = own.suite_tmp;
      own.tmp = own.stem + ".tmp";
      fixtures_.try_emplace(key, test, std::move(own), setup_.warn, setup_.tracing);
    }
    if (has_fixture(test)) fixtures_.at(key).add_test();
    open_pool_for(test, stop);
  }
}

LocalRunner::~LocalRunner() {  // NOLINT(bugprone-exception-escape): it warns instead
  fixtures_.clear();
  take_last_look(ground_, excused_reports_, setup_.warn);
}

LocalRunner::FixtureKey LocalRunner::fixture_key(const Test& test) {
  return {test.settings->suite, test.variant, core_keys.setup.of(test).words,
          core_keys.teardown.of(test).words};
}

void LocalRunner::open_pool_for(const Test& test, const std::stop_token& stop) {
  const Format& format = format_named(test.format);
  const std::optional<DeviceNeed> device_need = format.device_need(test);
  if (!device_need || pools_.contains(device_need->resource) ||
      lacks_.contains(device_need->resource) || conditions_.check(test, attempt_for(test, stop))) {
    return;
  }
  try {
    pools_.emplace(device_need->resource, format.open_pool(test, setup_.host, setup_.warn));
  } catch (const Error& error) {
    lacks_[device_need->resource] = error.what();
  }
}

Counts LocalRunner::capacities() const {
  Counts counts{{display_resource, 1}};
  for (const auto& [resource, pool] : pools_) counts[resource] = pool->working();
  return counts;
}

// A suite's cui tests get the display of its gui tests too: Wine ties a whole prefix to the display
// that its first program saw.
EnvChanges LocalRunner::display_for(const Test& test) {
  if (setup_.options.show_windows || setup_.options.interactive ||
      !gui_suites_.contains(test.settings->suite))
    return {};
  const std::scoped_lock lock(display_mutex_);
  try {
    if (!display_ || !display_->alive()) display_.emplace(join(own_folder_, "xvfb"));
    return display_->environment();
  } catch (const Error&) {
    if (opens_windows(test)) throw;
    return {};
  }
}

Attempt LocalRunner::attempt_for(const Test& test, const std::stop_token& stop) {
  const std::string own =
      fmt::format("{}{}{}", round_, test.variant.empty() ? "" : "-", test.variant);
  const std::string folder = folders_.take();
  const std::string id = test.id.text();
  const auto early = early_inputs_.find(test.settings->suite);
  return {.stem = join(folder, contained(clip(file_name(id), 200))),
          .tmp = join(folder, AttemptFolders::scratch),
          // Each setup starts with an empty folder.
          .suite_tmp = fmt::format("{}/tmp{}/{}", setup_.run_folder, has_fixture(test) ? own : "",
                                   contained(test.settings->suite)),
          .stop = stop,
          .options = &setup_.options,
          .echo = setup_.echo,
          .views = &views_,
          .early_inputs = early != early_inputs_.end() ? early->second : nullptr};
}

SuiteFixture* LocalRunner::fixture_of(const Test& test) {
  const auto found = fixtures_.find(fixture_key(test));
  return found != fixtures_.end() ? &found->second : nullptr;
}

// There is a verdict if the test is not to start.
std::optional<Verdict> LocalRunner::prepare(const Test& test, SuiteFixture* fixture,
                                            Attempt& attempt, Stay* stay, TracedAttempt& traced) {
  const auto excuse_taints = [stay] {
    if (stay != nullptr) stay->after_setup();
  };
  std::optional<Verdict> verdict = conditions_.check(test, attempt, &traced);
  if (!core_keys.skip_unless.of(test).empty()) excuse_taints();
  if (verdict) return verdict;
  if (const std::string& error = core_keys.listing_error.of(test); !error.empty())
    return failure(Cause::setup, error);
  if (const std::optional<DeviceNeed> device_need = format_named(test.format).device_need(test)) {
    const auto found = pools_.find(device_need->resource);
    if (found != pools_.end()) attempt.pool = found->second.get();
  }
  attempt.env = display_for(test);
  if (fixture == nullptr) return std::nullopt;
  traced.rely_on(fixture->side());
  return fixture->prepare(attempt, excuse_taints);
}

void LocalRunner::conclude(const Test& test, const Attempt& attempt, Verdict& verdict, int signal) {
  apply_known_bug(test, attempt, verdict);
  if (verdict.outcome.status != Status::fail) return;
  if (verdict.outcome.particulars->sanitizer_reports == 0) mark_first_errors(verdict);
  if (attempt.visit != nullptr) return assign_group(verdict);
  if (!attempt.options->interactive && !attempt.stop.stop_requested() && !watches_kernel(test) &&
      wants_stack(test, verdict, signal)) {
    Attempt again = attempt_for(test, attempt.stop);
    again.env = attempt.env;
    again.pool = attempt.pool;
    add_crash_stacks(test, std::move(again), verdict);
  }
  assign_group(verdict);
  verdict.by_hand = line_to_repeat(test, attempt, attempt.tmp + "2");
}

void LocalRunner::start_intercepted(const Test& test, Interceptor intercept,
                                    const std::stop_token& stop) {
  Attempt attempt = attempt_for(test, stop);
  attempt.intercept = std::move(intercept);
  TracedAttempt untraced(nullptr, {});
  if (const std::optional<Verdict> verdict =
          prepare(test, fixture_of(test), attempt, nullptr, untraced))
    throw Error(verdict->outcome.message);
  start_program_of(test, attempt);
}

Verdict LocalRunner::run_test(const Test& test, SuiteFixture* fixture,
                              const std::stop_token& stop) {
  Attempt attempt = attempt_for(test, stop);
  Stay stay(ground_, test, attempt, setup_.run_folder, setup_.warn);
  const Format& format = format_named(test.format);
  const std::array tests{&test};
  TracedAttempt traced(setup_.tracing, tests);
  Witness witness;
  bool has_run = false;
  Verdict verdict = verdict_or_error([&] {
    if (auto obstacle = prepare(test, fixture, attempt, &stay, traced)) return std::move(*obstacle);
    attempt.witness = &witness;
    Verdict own;
    traced.follow(attempt, [&] {
      const double start = run_time();
      own = format.run(test, attempt);
      own.outcome.seconds = run_time() - start;
    });
    has_run = true;
    return own;
  });
  stay.end();
  const bool stands = traced.stands(std::array<const Outcome*, 1>{&verdict.outcome});
  if (!stands) verdict = run_test(test, fixture, stop);
  traced.annotate(verdict);
  if (!stands) return verdict;
  if (!has_run) {
    stay.judge(verdict);
    return verdict;
  }
  if (verdict.outcome.status == Status::fail && format.as_build_format() != nullptr)
    name_failed_cases(verdict, test, all_frameworks());
  Observations seen =
      witness.take(verdict.outcome.status == Status::fail && attempt.visit == nullptr);
  add_observations(verdict, seen);
  if (seen.reports.count != 0)
    add_reports(verdict, std::move(seen.reports), source_places(test),
                core_keys.sanitizers.of(test) == "fail");
  stay.judge(verdict);
  conclude(test, attempt, verdict, seen.signal);
  folders_.give_back(std::string(folder_of(attempt.stem)), verdict.outcome.status == Status::fail);
  if (attempt.options->interactive && can_accept(verdict))
    verdict.doubt = "its output is that of an interactive run";
  return verdict;
}

// A teardown may be what unloads a module. The last test must answer for it, or the run would pass.
void LocalRunner::add_teardown_faults(const Test& test, Verdict& verdict) {
  const Attempt attempt = attempt_for(test, {});
  Verdict own = verdict_or_error([&] {
    Stay stay(ground_, test, attempt);
    Verdict faults = verdict_of(Status::pass);
    stay.end();
    stay.judge(faults);
    return faults;
  });
  if (own.outcome.status != Status::fail) return;
  own.outcome.message = "in the teardown after it, " + own.outcome.message;
  add_verdict(verdict, std::move(own));
}

void LocalRunner::wind_up(const Test& test, SuiteFixture* fixture, Verdict& verdict) {
  if (fixture != nullptr) fixture->doubt(test, verdict);
  if (fixture != nullptr && fixture->finish_test() && watches_kernel(test))
    add_teardown_faults(test, verdict);
  apply_ignore(test, verdict);
  verdict.outcome.node =
      setup_.station != nullptr ? setup_.station->destination().name : setup_.host.node;
}

Verdict LocalRunner::run(const Test& test, const std::stop_token& stop) {
  SuiteFixture* fixture = fixture_of(test);
  Verdict verdict = verdict_or_error([&] { return run_test(test, fixture, stop); });
  wind_up(test, fixture, verdict);
  return verdict;
}

std::vector<Test> essentials(std::span<const Test> all, std::span<const std::size_t> round) {
  std::vector<Test> kept;
  std::set<std::string_view> gui_suites;
  std::set<Texts> watches;
  std::vector<std::size_t> listed(round.begin(), round.end());
  std::ranges::sort(listed);
  for (const std::size_t index : listed) {
    const Test& test = all[index];
    const Settings& settings = *test.settings;
    if ((opens_windows(test) && gui_suites.insert(settings.suite).second) || has_fixture(test) ||
        format_named(test.format).device_need(test) || venue_of(test) == Venue::bare_target ||
        (watches_kernel(test) && watches.insert(target_keys.allow.of(test)).second)) {
      kept.push_back(test);
    }
  }
  return kept;
}

}  // namespace assay
