#include "suite/case_tests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <unordered_map>

#include <deque>
#include "cases/framework.hpp"
#include "formats/launch.hpp"
#include "formats/registry.hpp"
#include "settings/core_keys.hpp"
#include "suite/comment_settings.hpp"
#include "suite/entry_settings.hpp"
#include "sys/machine.hpp"
#include "sys/parallel.hpp"
#include "sys/supervisor.hpp"

namespace assay {
namespace {

// One program to ask. Entries of a build folder that are single cases of it share it.
struct Question {
  const Test* test = nullptr;
  const Framework* framework = nullptr;  // null if the test's build format lists it
  CaseProgram program;

  std::vector<ListedCase> cases;
  std::vector<BuildEntry> entries;
  std::string error;
  std::unordered_multimap<std::string, std::size_t> by_name;  // in lower case; filled when needed

  void ask(const Lister& lister) try {
    if (framework != nullptr) {
      cases = framework->list(*test, program, lister);
    } else {
      entries = format_named(test->format).as_build_format()->cases_of(*test, lister);
    }
    if (cases.empty() && entries.empty())
      error = program.arguments.empty() ? "the program has no cases"
                                        : "the program has no cases that its arguments select";
  } catch (const Error& failure) {
    error = fmt::format("cannot list the program's cases: {}", failure.what());
  }
};

struct Plan {
  Question* question = nullptr;
  std::optional<std::string> single_case;  // the candidate seems to be just this one
  bool splits = false;                     // if it is not
};

std::size_t new_family() {
  static std::atomic<std::size_t> count = 0;
  return ++count;
}

std::string launch_text(const CaseProgram& program) {
  std::string text =
      fmt::format("{}\n{}", command_text(with_arguments(program.command, program.arguments)),
                  program.timeout.value_or(0));
  for (const auto& [name, value] : program.command.env)
    text += fmt::format("{}{}={}", '\0', name, value.value_or("\1"));
  return text;
}

class CaseFinder {
 public:
  CaseFinder(const Project& project, const Selection& selection,
             std::span<const PathArgument> arguments, BuildFolders& folders)
      : project_(project), selection_(selection), arguments_(arguments), folders_(folders) {}

  void run(const std::vector<bool>& wanted, std::vector<Candidate>& files) {
    std::map<std::size_t, Plan> plans;
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (const Plan plan = wanted[i] && files[i].listed ? plan_for(files[i]) : Plan();
          plan.question != nullptr)
        plans.emplace(i, plan);
    }
    if (plans.empty()) return;
    ask_all();
    std::size_t count = files.size();
    for (const Question& question : questions_)
      count += question.cases.size() + question.entries.size();
    std::vector<Candidate> all = std::exchange(files, {});
    files.reserve(count);
    for (std::size_t i = 0; i < all.size(); ++i) {
      const auto plan = plans.find(i);
      if (plan == plans.end() || !replace(all[i], plan->second, files))
        files.push_back(std::move(all[i]));
    }
  }

 private:
  const Framework* framework_in(const std::string& program) {
    const auto [known, is_new] = frameworks_.try_emplace(program);
    for (const Framework* framework : all_frameworks()) {
      if (is_new && known->second == nullptr && holds_mark(program, framework->marks))
        known->second = framework;
    }
    return known->second;
  }

  Plan plan_for(Candidate& file) {
    Test& test = file.test;
    const Format& format = format_named(test.format);
    const BuildFormat* build = format.as_build_format();
    if (test.as_case || (build == nullptr && format.as_framework() == nullptr)) return {};
    if (std::exchange(file.commented, false)) lay_comment_settings(test);
    const bool is_named = std::ranges::any_of(
        arguments_, [&](const PathArgument& each) { return each.names_case_of(test); });
    if (test.settings->problem || (!is_named && !core_keys.skip.of(test).empty())) return {};
    if (build == nullptr) {
      const Framework* framework = format.as_framework();
      return {&questions_.emplace_back(&test, framework, framework->program_for(format, test, {})),
              {},
              true};
    }
    if (build->holds_cases(test)) return {&questions_.emplace_back(&test), {}, true};
    return plan_for_entry(test, format, is_named || core_keys.split.of(test));
  }

  Plan plan_for_entry(const Test& test, const Format& format, bool splits) {
    const bool batches = core_keys.batch.is_set(*test.settings) && core_keys.batch.of(test) > 1;
    std::optional<CaseProgram> program =
        splits || batches ? format.program_of(test, {}) : std::nullopt;
    const Framework* framework = program ? framework_in(program->file) : nullptr;
    if (framework == nullptr) return {};
    Plan plan{.single_case = framework->take_case_name(program->arguments), .splits = splits};
    if (plan.single_case ? !batches : !splits) return {};
    std::ranges::copy(core_keys.arguments.of(test), std::back_inserter(program->arguments));
    Question* unshared = nullptr;
    Question*& question = plan.single_case ? shared_[launch_text(*program)] : unshared;
    if (question == nullptr)
      question = &questions_.emplace_back(&test, framework, std::move(*program));
    plan.question = question;
    return plan;
  }

  void ask_all() {
    const Supervisor supervisor(Supervisor::Leftovers::end);
    const Lister lister(selection_.state_folder, supervisor.stop_token());
    in_parallel(questions_.size(), std::max(selection_.jobs, usable_cores()), [&](std::size_t i) {
      if (supervisor.interruption() == 0) questions_[i].ask(lister);
    });
    if (supervisor.interruption() != 0) throw Interrupted{supervisor.interruption()};
  }

  // False if the candidate stays.
  bool replace(Candidate& file, const Plan& plan, std::vector<Candidate>& files) {
    Question& question = *plan.question;
    if (plan.single_case) {
      join_family(file.test, question, *plan.single_case);
      return false;
    }
    if (!question.error.empty()) {
      core_keys.listing_error.set(own_settings(file.test), question.error);
      return false;
    }
    const std::size_t first = files.size();
    add_entries(file, question, files);
    add_framework_cases(file, question, files);
    apply_suite(file.test, std::span(files).subspan(first), question);
    return true;
  }

  // Unless the name is that of just one case, the entry runs as its harness would run it.
  void join_family(Test& test, Question& question, const std::string& name) {
    for (std::size_t i = question.by_name.size(); i < question.cases.size(); ++i)
      question.by_name.emplace(lower(question.cases[i].facts.name), i);
    if (question.by_name.count(lower(name)) != 1) return;
    Case own = question.cases[question.by_name.find(lower(name))->second].facts;
    if (own.name != name || own.disabled) return;
    std::size_t& family = families_[{&question, test.settings.get(), test.ties->relies_on}];
    own.family = family = family != 0 ? family : new_family();
    own.framework = question.framework->name();
    test.as_case = std::make_shared<const Case>(std::move(own));
  }

  static void add_entries(const Candidate& owner, const Question& question,
                          std::vector<Candidate>& files) {
    for (BuildEntry entry : question.entries) {
      const bool alone = entry.ties.alone;
      entry.ties = *owner.test.ties;
      entry.ties.alone = alone;
      files.emplace_back(owner).test = test_of(entry, owner.test);
    }
  }

  static void add_framework_cases(const Candidate& owner, const Question& question,
                                  std::vector<Candidate>& files) {
    const Test& whole = owner.test;
    ContainerEntry common = whole.entry ? *whole.entry : ContainerEntry{whole.path};
    const std::string prefix = whole.entry ? common.name + std::string(entry_mark) : "";
    if (whole.entry) common.short_name += "\n" + common.name;
    std::vector<std::shared_ptr<ContainerEntry>> entries;
    std::vector<std::string*> names;
    for (const ListedCase& listed : question.cases) {
      ContainerEntry& entry = *entries.emplace_back(std::make_shared<ContainerEntry>(common));
      entry.name = prefix + (listed.facts.name.empty() ? "(no name)" : listed.facts.name);
      entry.labels.insert(entry.labels.end(), listed.tags.begin(), listed.tags.end());
      names.push_back(&entry.name);
    }
    make_names_unique(names);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      Candidate& file = files.emplace_back(owner);
      file.test.id.name = entries[i]->name;
      file.test.entry = std::move(entries[i]);
      file.on_request = file.on_request || question.cases[i].hidden;
    }
  }

  // Cases with settings of their own are a family of their own.
  void apply_suite(const Test& owner, std::span<Candidate> made, Question& question) {
    const Suite* suite = suite_of(project_, owner);
    EntrySettings settings(project_, suite, selection_, owner.ties ? &folders_.of(owner) : nullptr);
    const auto siblings = std::ranges::count(question.cases, false, &ListedCase::hidden);
    std::map<const Settings*, std::size_t> families;
    for (std::size_t i = 0; i < made.size(); ++i) {
      Test& test = made[i].test;
      test.settings = settings.of(test, owner);
      made[i].excluded = suite != nullptr && !is_in_suite(*suite, test, owner);
      if (question.framework == nullptr) continue;
      Case& own = question.cases[i].facts;
      std::size_t& family = families[test.settings.get()];
      own.family = family = family != 0 ? family : new_family();
      own.framework = question.framework->name();
      own.siblings = std::max<std::size_t>(siblings, 1);
      test.as_case = std::make_shared<const Case>(std::move(own));
    }
    question.cases = {};
    if (suite != nullptr && core_keys.arguments.of(owner).empty())
      require_named_cases(*suite, owner, made);
  }

  // A misspelt name would quietly do nothing.
  static void require_named_cases(const Suite& suite, const Test& owner,
                                  std::span<const Candidate> made) {
    const auto is_idle = [&](const PlacedPattern& each) {
      const auto is_named = [&](const Candidate& file) { return each.pattern.names(file.test); };
      const bool is_for_owner =
          each.pattern.has_names() && each.pattern.may_name_case_of(owner) &&
          (!owner.entry || each.pattern.name().starts_with(owner.entry->name));
      return is_for_owner && std::ranges::none_of(made, is_named);
    };
    for (const PlacedPattern& each : suite.section.tests) {
      if (is_idle(each)) throw_idle_pattern(suite, each);
    }
    for (const Section& section : suite.overrides) {
      for (const PlacedPattern& each : section.tests) {
        if (is_idle(each)) throw_idle_override(suite, each);
      }
    }
  }

  const Project& project_;
  const Selection& selection_;
  std::span<const PathArgument> arguments_;
  BuildFolders& folders_;
  std::deque<Question> questions_;
  std::map<std::string, Question*> shared_;             // by how the program starts
  std::map<std::string, const Framework*> frameworks_;  // by program; null if it holds none
  std::map<std::tuple<const Question*, const Settings*, Ties::Numbers>, std::size_t> families_;
};

}  // namespace

void add_cases(const Project& project, const Selection& selection,
               std::span<const PathArgument> arguments, BuildFolders& folders,
               const std::vector<bool>& wanted, std::vector<Candidate>& files) {
  if (!selection.files_only) CaseFinder(project, selection, arguments, folders).run(wanted, files);
}

}  // namespace assay
