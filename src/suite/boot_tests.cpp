#include "suite/boot_tests.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <list>
#include <set>
#include "diagnosis/kernel_reports.hpp"
#include "fleet/station.hpp"
#include "ktap/kunit.hpp"
#include "match/regex.hpp"
#include "settings/target_keys.hpp"
#include "suite/path_argument.hpp"
#include "suite/stand_ins.hpp"
#include "sys/parallel.hpp"
#include "sys/path.hpp"
#include "sys/supervisor.hpp"

namespace assay {
namespace {

// Guests that are alike, under one variant.
struct Boot {
  Test owner;
  std::vector<Station*> stations;
  std::size_t tests = 0;
  bool is_whole = false;  // else only those of `names` are wanted
  std::vector<PathArgument> names;

  const std::string& kernel() const {
    return std::get<GuestPlan>(stations.front()->destination().way).kernel;
  }
};

class BootFinder {
 public:
  BootFinder(const Project& project, const Selection& selection)
      : project_(project), selection_(selection) {}

  std::vector<Test> run() {
    std::vector<Test> owners = selected_suites(
        project_,
        {.suites = selection_.suites, .variants = selection_.variants, .flags = selection_.flags});
    if (project_.suites.empty()) owners = stand_ins_for(project_, nullptr, selection_);
    for (const Test& owner : owners) boot_of(owner);
    Selection rest = selection_;
    if (!boots_.empty())
      std::erase_if(rest.paths, [&](const std::string& path) { return take_if_kernel(path); });

    std::vector<Test> tests;
    std::optional<NoTestsFound> none;
    try {
      if (!rest.paths.empty() || selection_.paths.empty()) tests = discover(project_, rest);
    } catch (const NoTestsFound& error) {
      if (boots_.empty() || !selection_.boots_unnamed ||
          (!rest.paths.empty() && selection_.filter.empty()))
        throw;
      none = error;
      for (Boot& boot : boots_) boot.is_whole = true;
    }
    for (std::size_t i = 0; i < tests.size() && selection_.boots_unnamed; ++i) {
      Boot* boot = boot_of(tests[i]);
      if (boot != nullptr && boot->tests++ == 0) boot->owner = tests[i];
      if (boot != nullptr) boot->is_whole = true;
    }
    const bool is_other_format =
        !selection_.format.empty() && !equal_nocase(selection_.format, ktap::kunit_format_name);
    // `--format` with a named file says what that is, and selects nothing.
    const bool is_ruled_out = !selection_.tags.empty() || (is_other_format && rest.paths.empty());
    std::erase_if(boots_, [&](const Boot& boot) {
      return is_ruled_out || (!boot.is_whole && boot.names.empty());
    });
    if (!boots_.empty()) add_suites(tests);
    if (tests.empty() && none) throw NoTestsFound(*none);
    if (tests.empty())
      throw NoTestsFound(
          "no tests found: the kernel has run no such suite of KUnit's; --vm-load loads a module "
          "that has some");
    return tests;
  }

 private:
  // Null unless it runs in a guest.
  Boot* boot_of(const Test& test) {
    if (venue_of(test) != Venue::guest) return nullptr;
    Boot*& known = by_settings_[test.settings];
    if (known != nullptr) return known;
    std::vector<Station*> stations = stations_of(test, selection_.jobs);
    for (Boot& boot : boots_) {
      if (boot.stations.front() == stations.front() && boot.owner.variant == test.variant)
        return known = &boot;
    }
    return known = &boots_.emplace_back(test, std::move(stations));
  }

  bool take_if_kernel(const std::string& path) {
    const PathArgument argument = path_argument_of(path, project_.root);
    bool is_kernel = false;
    for (Boot& boot : boots_) {
      if (real_path(boot.kernel()) != real_path(argument.path)) continue;
      is_kernel = true;
      if (argument.entry.empty()) boot.is_whole = true;
      if (!argument.entry.empty()) boot.names.push_back(argument);
    }
    return is_kernel;
  }

  void boot_all() const {
    std::vector<Station*> stations;
    for (const Boot& boot : boots_) {
      const std::size_t count = std::clamp<std::size_t>(boot.tests, 1, boot.stations.size());
      std::ranges::copy(std::span(boot.stations).first(count), std::back_inserter(stations));
    }
    const Supervisor supervisor(Supervisor::Leftovers::end);
    try {
      in_parallel(stations.size(),
                  [&](std::size_t i) { stations[i]->reach(supervisor.stop_token(), {}); });
    } catch (const Error&) {
      if (supervisor.interruption() == 0) throw;
    }
    if (supervisor.interruption() != 0) throw Interrupted{supervisor.interruption()};
  }

  void add_suites(std::vector<Test>& tests) const {
    boot_all();
    std::optional<Regex> filter;
    if (!selection_.filter.empty()) filter.emplace(selection_.filter);
    std::set<std::string> labels;
    std::set<std::string> found;
    for (const Boot& boot : boots_) {
      for (ktap::KunitSuite& suite : suites_of(boot)) {
        Test test = test_for(boot, suite.name, suite.log);
        for (int number = 2; !labels.insert(label(test)).second; ++number)
          test = test_for(boot, fmt::format("{} ({})", suite.name, number), suite.log);
        found.insert(test.id.name);
        const bool is_wanted = boot.is_whole || std::ranges::count(boot.names, test.id.name,
                                                                   &PathArgument::entry) != 0;
        if (is_wanted && (!filter || filter->found_in(test.id.text())))
          tests.push_back(std::move(test));
      }
    }
    for (const Boot& boot : boots_) {
      for (const PathArgument& name : boot.names) {
        if (!found.contains(name.entry))
          throw Error(fmt::format("{}: that kernel has run no such suite", name.text));
      }
    }
  }

  // A boot is a test of its own only if it has gone wrong, or is asked for.
  std::vector<ktap::KunitSuite> suites_of(const Boot& boot) const {
    ktap::KunitLog log = ktap::split_into_suites(boot.stations.front()->boot_messages());
    const auto has_failed = [](const Test& test) { return test.id.name == ktap::rest_of_boot; };
    if (!unexcused(kernel_reports_in({log.other_messages}), target_keys.allow.of(boot.owner))
             .empty() ||
        std::ranges::count(boot.names, ktap::rest_of_boot, &PathArgument::entry) != 0 ||
        std::ranges::any_of(selection_.failures, has_failed))
      log.suites.push_back({std::string(ktap::rest_of_boot), std::move(log.other_messages)});
    return std::move(log.suites);
  }

  // It is judged at home, so it has none of the guest's settings.
  Test test_for(const Boot& boot, const std::string& name, const std::string& log) const {
    Settings settings{.root = project_.root};
    target_keys.allow.set(settings, target_keys.allow.of(boot.owner));
    if (core_keys.baseline.is_set(*boot.owner.settings))
      core_keys.baseline.set(settings, core_keys.baseline.of(boot.owner));
    return {TestId(relative_path(boot.kernel(), project_.root), name),
            boot.kernel(),
            ktap::kunit_format_name,
            boot.owner.variant,
            std::make_shared<Settings>(std::move(settings)),
            std::make_shared<ContainerEntry>(ContainerEntry{boot.kernel(), name, 0, log})};
  }

  const Project& project_;
  const Selection& selection_;
  std::list<Boot> boots_;
  std::map<std::shared_ptr<const Settings>, Boot*> by_settings_;
};

}  // namespace

std::vector<Test> discover_with_boots(const Project& project, const Selection& selection) {
  return BootFinder(project, selection).run();
}

}  // namespace assay
