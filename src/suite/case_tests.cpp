#include "suite/case_tests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <unordered_map>

#include <deque>
#include <set>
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
  bool is_single_case = false;           // the test is, and the question is about its whole program

  std::vector<ListedCase> cases;
  std::vector<BuildEntry> entries;
  std::string error;
  std::unordered_multimap<std::string, std::size_t> by_name;  // in lower case; filled when needed

  void ask(const Lister& lister) try {
    const Format& format = format_named(test->format);
    if (framework != nullptr) {
      cases =
          framework->list(*test, framework->program_for(format, *test, {}, is_single_case), lister);
    } else {
      entries = format.as_build_format()->cases_of(*test, lister);
    }
    if (cases.empty() && entries.empty())
      error = core_keys.arguments.of(*test).empty()
                  ? "the program has no cases"
                  : "the program has no cases that its arguments select";
  } catch (const Error& failure) {
    error = fmt::format("cannot list the program's cases: {}", failure.what());
  }
};

struct Plan {
  Question* question = nullptr;
  std::optional<std::string> single_case;  // the candidate seems to be just this one
};

// An entry of a build folder, under `split` or `batch`.
struct PlainEntry {
  std::size_t index = 0;
  bool splits = false;
  const Framework* framework = nullptr;  // null if it stays as it is
  std::optional<std::string> single_case;
  std::string launch;  // the same for single cases that start alike
};

bool runs_what_it_lists(const CaseProgram& program) {
  const auto only_asks = [](const std::string& word) {
    return word.starts_with('-') &&
           (contains(word, "-list") || contains(word, "_list") || contains(word, "-help"));
  };
  const auto makes_shard = [](const auto& variable) {
    return variable.first.ends_with("TEST_SHARD_INDEX");
  };
  return std::ranges::none_of(program.arguments, only_asks) &&
         std::ranges::none_of(program.command.env, makes_shard);
}

bool is_batched(const Test& test) {
  return core_keys.batch.is_set(*test.settings) && core_keys.batch.of(test) > 1;
}

std::size_t new_family() {
  static std::atomic<std::size_t> count = 0;
  return ++count;
}

std::string launch_text(const CaseProgram& program, const Test& test) {
  std::string text = fmt::format("{} {}", program.timeout.value_or(0), program.command.cwd);
  for (const Texts* words :
       {&program.command.argv, &program.arguments, &core_keys.arguments.of(test)}) {
    for (const std::string& word : *words) text.append(1, '\0') += word;
  }
  for (const auto& [name, value] : program.command.env)
    text.append(1, '\0').append(name) += value ? "=" + *value : "";
  return text;
}

class CaseFinder {
 public:
  CaseFinder(const Project& project, const Selection& selection,
             std::span<const PathArgument> arguments, BuildFolders& folders)
      : project_(project), selection_(selection), arguments_(arguments), folders_(folders) {
    for (const Test& test : selection.failures) failed_ids_.insert(test.id);
  }

  void run(const std::vector<bool>& wanted, std::vector<Candidate>& files) {
    std::map<std::size_t, Plan> plans;
    std::vector<PlainEntry> entries;
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (!wanted[i] || !files[i].listed || !may_hold_cases(files[i])) continue;
      const Test& test = files[i].test;
      if (Question* question = own_question(test)) {
        plans.emplace(i, Plan{question});
      } else if (const bool splits = is_named(test) || core_keys.split.of(test);
                 splits || is_batched(test)) {
        entries.push_back({i, splits});
      }
    }
    in_parallel(entries.size(), usable_cores(),
                [&](std::size_t i) { examine(files[entries[i].index].test, entries[i]); });
    for (PlainEntry& entry : entries) {
      if (entry.framework != nullptr)
        plans.emplace(entry.index, plan_for(files[entry.index].test, entry));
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
    questions_.clear();
    release_free_memory();
  }

 private:
  bool is_named(const Test& test) const {
    const std::string start = test.id.name + std::string(entry_mark);
    const auto failed = failed_ids_.lower_bound(TestId(test.id.file, start));
    if (failed != failed_ids_.end() && failed->file == test.id.file &&
        failed->name.starts_with(start))
      return true;
    return std::ranges::any_of(arguments_,
                               [&](const PathArgument& each) { return each.names_case_of(test); });
  }

  bool has_settings_by_case(const Test& test) const {
    const Suite* suite = suite_of(project_, test);
    const auto names_case = [&](const PlacedPattern& each) {
      return each.pattern.may_name_case_of(test);
    };
    return suite != nullptr && std::ranges::any_of(suite->overrides, [&](const Section& section) {
             return std::ranges::any_of(section.tests, names_case) ||
                    std::ranges::any_of(section.exclude, names_case);
           });
  }

  bool may_hold_cases(Candidate& file) const {
    Test& test = file.test;
    const Format& format = format_named(test.format);
    if (test.as_case || (format.as_build_format() == nullptr && format.as_framework() == nullptr))
      return false;
    if (std::exchange(file.commented, false)) lay_comment_settings(test);
    return !test.settings->problem &&
           (core_keys.skip.of(test).empty() || is_named(test) || has_settings_by_case(test));
  }

  // Null for an entry that is a test as it stands.
  Question* own_question(const Test& test) {
    const Format& format = format_named(test.format);
    if (const Framework* framework = format.as_framework())
      return &questions_.emplace_back(&test, framework);
    return format.as_build_format()->holds_cases(test) ? &questions_.emplace_back(&test) : nullptr;
  }

  const Framework* framework_in(const std::string& program) {
    const std::scoped_lock lock(frameworks_mutex_);
    const auto [known, is_new] = frameworks_.try_emplace(program);
    for (const Framework* framework : all_frameworks()) {
      if (is_new && known->second == nullptr && holds_mark(program, framework->marks))
        known->second = framework;
    }
    return known->second;
  }

  // Called from many threads.
  void examine(const Test& test, PlainEntry& entry) try {
    std::optional<CaseProgram> program = format_named(test.format).program_of(test, {});
    const Framework* framework = program ? framework_in(program->file) : nullptr;
    if (framework == nullptr || !runs_what_it_lists(*program)) return;
    entry.single_case = framework->take_case_name(program->arguments);
    if (entry.single_case ? !is_batched(test) : !entry.splits) return;
    entry.framework = framework;
    if (entry.single_case) entry.launch = launch_text(*program, test);
  } catch (const Error&) {
    // It fails by itself when it runs.
  }

  Plan plan_for(const Test& test, PlainEntry& entry) {
    if (!entry.single_case) return {&questions_.emplace_back(&test, entry.framework)};
    Question*& question = shared_[std::move(entry.launch)];
    if (question == nullptr) question = &questions_.emplace_back(&test, entry.framework, true);
    return {question, std::move(entry.single_case)};
  }

  void ask_all() {
    const Supervisor supervisor(Supervisor::Leftovers::end);
    const Lister lister(selection_.state_folder, supervisor.stop_token(), selection_.jobs);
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
      file.excluded = file.excluded && !file.has_cases_in_suite;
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
    ProgramCase own = question.cases[question.by_name.find(lower(name))->second].facts;
    if (own.name != name || own.disabled) return;
    std::size_t& family = families_[{&question, test.settings.get(), test.ties->relies_on}];
    own.family = family = family != 0 ? family : new_family();
    own.framework = question.framework->name();
    test.as_case = std::make_shared<const ProgramCase>(std::move(own));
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
      ProgramCase& own = question.cases[i].facts;
      std::size_t& family = families[test.settings.get()];
      own.family = family = family != 0 ? family : new_family();
      own.framework = question.framework->name();
      own.siblings = std::max<std::size_t>(siblings, 1);
      test.as_case = std::make_shared<const ProgramCase>(std::move(own));
    }
    question.cases = {};
    if (families.size() > 1 && core_keys.serial.of(owner) && selection_.warn)
      selection_.warn(fmt::format(
          "{} is serial, but its cases that an override names do not share the others' process",
          owner.id.text()));
    if (question.framework != nullptr && core_keys.serial.of(owner) &&
        std::cmp_less(core_keys.batch.of(owner), siblings) && selection_.warn)
      selection_.warn(
          fmt::format("{} is serial, but the size of a batch splits it into several processes",
                      owner.id.text()));
    if (suite != nullptr && core_keys.arguments.of(owner).empty())
      require_named_cases(*suite, owner, made);
  }

  // A misspelt name would quietly do nothing.
  static void require_named_cases(const Suite& suite, const Test& owner,
                                  std::span<const Candidate> made) {
    const auto is_idle = [&](const PlacedPattern& each) {
      const auto is_named = [&](const Candidate& file) { return each.pattern.names(file.test); };
      const bool is_for_owner =
          each.pattern.may_name_case_of(owner) &&
          (each.pattern.has_names() || !owner.id.name.empty()) &&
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
  std::set<TestId> failed_ids_;
  std::deque<Question> questions_;
  std::map<std::string, Question*> shared_;  // by how the program starts
  std::mutex frameworks_mutex_;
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
