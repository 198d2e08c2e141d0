#include "suite/discover.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <set>

#include "formats/build_entry.hpp"
#include "formats/registry.hpp"
#include "model/prerequisites.hpp"
#include "settings/core_keys.hpp"
#include "suite/build_search.hpp"
#include "suite/build_tests.hpp"
#include "suite/case_tests.hpp"
#include "suite/comment_settings.hpp"
#include "suite/fragments.hpp"
#include "suite/idle_keys.hpp"
#include "suite/path_argument.hpp"
#include "suite/suite_tests.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::size_t files_at_a_time = 2048;

void require_suite(const Project& project, const std::string& name) {
  if (std::ranges::count(project.suites, name, &Suite::name) != 0) return;
  std::vector<std::string_view> names;
  names.reserve(project.suites.size());
  for (const Suite& suite : project.suites) names.push_back(suite.name);
  if (names.empty()) throw Error(fmt::format(R"(no suite "{}": no assay.toml defines any)", name));
  throw Error(
      fmt::format(R"(no suite "{}"; the nearest is "{}")", name, nearest(name, names).word));
}

// One that is in no suite.
struct LooseFile {
  std::string path;
  bool guessed = true;
  const Format* format = nullptr;
  bool named = false;

  auto operator<=>(const LooseFile&) const = default;
};

[[noreturn]] void throw_no_such_entry(const PathArgument& argument) {
  throw Error(fmt::format("{}: that {} has no such test; `assay list` shows them", argument.text,
                          is_folder(argument.path) ? "folder" : "file"));
}

// The files of stored tests that are in no suite, and to which no search would give their format:
// programs of cases, and those that had it from a flag. They exist, and the arguments reach them.
NamedTexts chosen_files_among(std::span<const Test> stored,
                              std::span<const PathArgument> arguments) {
  NamedTexts files;
  for (const Test& test : stored) {
    const std::string& path = source_of(test);
    const auto reaches = [&](const PathArgument& each) {
      return each.entry.empty() && is_within(path, each.path);
    };
    if (format_named(test.format).facts.looked_for.empty() && test.settings->suite.empty() &&
        is_file(path) && (arguments.empty() || std::ranges::any_of(arguments, reaches)))
      files[path] = test.format;
  }
  return files;
}

// No name says what it is, so even a list of names must look into it.
bool may_be_program(const Candidate& file) {
  return file.guessed && file.test.format == default_format().name() &&
         (file.named ||
          default_format().claim(found_file_at(file.test.path, false)) == Claim::none);
}

// The suites' files come first. Those that the selection reaches are listed, and only then are
// single tests chosen.
class Discovery {
 public:
  Discovery(const Project& project, const Selection& selection)
      : project_(project),
        selection_(selection),
        forced_(selection.format.empty() ? nullptr : &format_named(selection.format)),
        files_(suite_files(project, selection)) {}

  std::vector<Test> run() {
    std::vector<PathArgument> arguments;
    arguments.reserve(selection_.paths.size());
    for (const std::string& path : selection_.paths)
      arguments.push_back(path_argument_of(path, project_.root));
    if (arguments.empty() || forced_ == nullptr)
      failed_files_ = chosen_files_among(selection_.failures, arguments);
    list_reached(arguments);
    require_named_tests(project_, files_);
    add_wanted_cases(arguments, 0);
    chosen_.assign(files_.size(), arguments.empty());
    for (const PathArgument& argument : arguments) choose_or_search(argument);
    if (arguments.empty() && project_.suites.empty()) choose_or_search({".", "", start_folder()});
    add_failed_files();
    add_found();
    exclude_fragments(files_, arguments.size() == 1);
    narrow();
    require_argument_takers();
    if (selection_.warn) warn_of_idle_keys();

    std::vector<Test> tests;
    tests.reserve(std::ranges::count(chosen_, true));
    for (std::size_t i = 0; i < files_.size(); ++i) {
      if (chosen_[i]) tests.push_back(std::move(files_[i].test));
    }
    const auto place = [](const Test& test) {
      const std::string& file = source_of(test);
      return std::pair<std::string_view, std::size_t>(
          file, test.entry && test.entry->file == file ? test.entry->line : 0);
    };
    if (!std::ranges::is_sorted(tests, {}, place)) std::ranges::stable_sort(tests, {}, place);
    return tests;
  }

 private:
  bool wants_comments() const { return !selection_.names_only || !selection_.tags.empty(); }

  bool wants_suite(const Test& test) const {
    return selection_.suites.empty() ||
           std::ranges::count(selection_.suites, test.settings->suite) != 0;
  }

  bool wants_only_builds() const {
    return forced_ != nullptr && forced_->as_build_format() != nullptr;
  }

  bool is_unwanted_build(const Test& test) const {
    return forced_ != nullptr && forced_->name() != test.format && is_of_build_folder(test);
  }

  // Whether the argument selects the test. One that names it also overrules its exclusion.
  static bool selects(const PathArgument& target, Candidate& file) {
    if (!target.covers(file.test) && !(is_unlisted(file.test) && target.may_lie_in(file.test)))
      return false;
    if (!target.entry.empty()) file.excluded = file.on_request = false;
    return true;
  }

  void choose_earlier(std::vector<bool>& chosen) const {
    choose_prerequisites([&](std::size_t i) -> const Test& { return files_[i].test; }, chosen);
  }

  bool wants_head(const Candidate& file) const {
    return !file.listed && !file.examined && !is_of_build_folder(file.test) &&
           (wants_comments() || forced_ != nullptr || may_be_program(file));
  }

  void list_all(std::vector<Candidate>& files) {
    std::vector<Candidate*> unread;
    for (Candidate& file : files) {
      if (wants_comments() && wants_head(file)) unread.push_back(&file);
    }
    examine_quietly(unread);
    for (Candidate& file : files) list(std::move(file), files_);
    files.clear();
  }

  void list(Candidate file, std::vector<Candidate>& tests) {
    if (file.listed) return tests.push_back(std::move(file));
    if (wants_head(file)) examine(file, selection_.warn);
    if (is_of_build_folder(file.test)) {
      if (is_already_running(file.test.path)) {
        running_folder_ = file.test.path;
      } else if (!selection_.files_only) {
        add_build_tests(project_, selection_, file.test, folders_, tests);
      }
      return;
    }
    add_listed(std::move(file), tests, selection_.warn);
  }

  void list_reached(std::span<const PathArgument> arguments) {
    std::vector<bool> reached(files_.size(), arguments.empty());
    for (std::size_t i = 0; i < files_.size(); ++i) {
      Candidate& file = files_[i];
      for (const PathArgument& argument : arguments) {
        if (!argument.reaches(file.test)) continue;
        reached[i] = true;
        file.named = file.named || file.test.path == argument.path;
        if (forced_ == nullptr || file.test.path != argument.path || is_of_build_folder(file.test))
          continue;
        file.guessed = false;
        if (std::exchange(file.test.format, forced_->name()) != forced_->name())
          file.listed = false;
      }
      reached[i] = reached[i] && wants_suite(file.test) && !is_unwanted_build(file.test);
    }
    choose_earlier(reached);
    std::vector<Candidate> all = std::exchange(files_, {});
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (reached[i]) {
        list(std::move(all[i]), files_);
      } else {
        files_.push_back(std::move(all[i]));
      }
    }
  }

  // Only programs that the arguments lead to are started.
  void add_wanted_cases(std::span<const PathArgument> arguments, std::size_t first) {
    const auto may_have_cases = [](const Candidate& file) {
      const Format& format = format_named(file.test.format);
      return format.as_build_format() != nullptr || format.as_framework() != nullptr;
    };
    const auto same_format = [&](const Candidate& one, const Candidate& next) {
      return one.test.format == next.test.format;
    };
    const std::span added = std::span(files_).subspan(first);
    const bool is_uniform =
        std::ranges::adjacent_find(added, std::not_fn(same_format)) == added.end();
    if (added.empty() || (is_uniform && !may_have_cases(added.front()))) return;
    std::vector<bool> wanted(files_.size());
    for (std::size_t i = first; i < files_.size(); ++i) {
      const Candidate& file = files_[i];
      const bool is_usual = (!file.excluded || file.has_cases_in_suite) &&
                            (!file.on_request || !selection_.tags.empty());
      const auto leads_to_it = [&](const PathArgument& argument) {
        return argument.names_case_of(file.test) ||
               (argument.covers(file.test) && (is_usual || !argument.entry.empty()));
      };
      wanted[i] = wants_suite(file.test) &&
                  (forced_ == nullptr || file.test.format == forced_->name()) &&
                  (arguments.empty() ? is_usual : std::ranges::any_of(arguments, leads_to_it));
    }
    if (first == 0) choose_earlier(wanted);
    add_cases(project_, selection_, arguments, folders_, wanted, files_);
  }

  // They would be dropped without a word.
  void require_argument_takers() const {
    Settings flagged;
    lay(selection_.flags, flagged);
    const Texts& words = core_keys.arguments.of(flagged);
    for (std::size_t i = 0; i < files_.size() && !words.empty(); ++i) {
      const Test& test = files_[i].test;
      const BuildFormat* build = format_named(test.format).as_build_format();
      const bool takes_them = test.as_case || format_named(test.format).as_framework() != nullptr ||
                              is_unlisted(test) || (build != nullptr && build->takes_arguments());
      if (chosen_[i] && takes_them) return;
    }
    if (!words.empty()) {
      throw Error(
          fmt::format("{}: no such file or folder, and no selected test takes arguments; "
                      "only programs that run case by case do",
                      words.front()));
    }
  }

  bool has_chosen_of_forced_format() const {
    for (std::size_t i = 0; i < files_.size(); ++i) {
      if (chosen_[i] && files_[i].test.format == forced_->name()) return true;
    }
    return false;
  }

  // A path narrows the suites. Only where it holds none of their tests is it searched.
  void choose_or_search(const PathArgument& target) {
    if (!target.suite.empty()) require_suite(project_, target.suite);
    bool in_suite = false;
    bool reaches_names = false;
    for (std::size_t i = 0; i < files_.size(); ++i) {
      const Test& test = files_[i].test;
      if (!target.reaches(test)) continue;
      if (!files_[i].listed && !is_within(test.path, target.path)) continue;  // a build folder
      reaches_names = reaches_names || test.fileless;
      if (!files_[i].listed || selects(target, files_[i])) chosen_[i] = in_suite = true;
    }
    if (in_suite && wants_only_builds()) in_suite = has_chosen_of_forced_format();
    if (in_suite) return;
    if (reaches_names && (!target.entry.empty() || forced_ == nullptr)) throw_no_such_entry(target);
    if (!target.suite.empty())
      throw Error(fmt::format("{}: not a test of that suite", target.text));
    searched_.push_back(target);
    if (is_folder(target.path)) {
      add_folder(target);
    } else {
      add_file(target);
    }
  }

  void add_failed_files() {
    for (const auto& [path, format] : failed_files_) {
      if (std::ranges::any_of(files_,
                              [&](const Candidate& file) { return file.test.path == path; }))
        continue;
      searched_.push_back({.path = path});
      found_.push_back({path, false, &format_named(format)});
    }
  }

  void add_found() {
    // Paths that overlap, or that lead to one folder through a link, find a file more than once.
    if (!std::ranges::is_sorted(found_)) std::ranges::sort(found_);
    const std::size_t first = files_.size();
    files_.reserve(first + found_.size());
    TestMaker maker(project_, nullptr, selection_);
    std::vector<Candidate> pending;
    for (std::size_t i = 0; i < found_.size(); ++i) {
      const auto& [path, guessed, format, named] = found_[i];
      if (i != 0 && path == found_[i - 1].path) continue;
      const std::size_t before = pending.size();
      maker.add(path, *format, guessed, pending);
      for (Candidate& file : std::span(pending).subspan(before)) file.named = named;
      if (pending.size() >= files_at_a_time || !wants_comments()) list_all(pending);
    }
    list_all(pending);
    settle_listed_files(files_, first);
    add_wanted_cases(searched_, first);
    chosen_.resize(files_.size(), true);
    if (takes_part_of_build_ ||
        !std::ranges::all_of(searched_, &std::string::empty, &PathArgument::entry))
      choose_entries(first);
  }

  void choose_entries(std::size_t first) {
    std::fill(chosen_.begin() + static_cast<std::ptrdiff_t>(first), chosen_.end(), false);
    for (const PathArgument& target : searched_) {
      bool matched = target.entry.empty();
      for (std::size_t i = first; i < files_.size(); ++i) {
        if (selects(target, files_[i])) chosen_[i] = matched = true;
      }
      if (!matched) throw_no_such_entry(target);
    }
  }

  bool is_wanted(const Test& test, const std::optional<Regex>& filter) const {
    const auto tagged = [&](const std::string& tag) { return has_tag(test, tag); };
    return (forced_ == nullptr || test.format == forced_->name()) && wants_suite(test) &&
           // A test whose settings are broken may well have had the tag.
           (selection_.tags.empty() || test.settings->problem || is_unlisted(test) ||
            std::ranges::any_of(selection_.tags, tagged)) &&
           (!filter || is_unlisted(test) || filter->found_in(test.id.text()));
  }

  void lay_comments(Candidate& file) const {
    if (wants_comments() && std::exchange(file.commented, false)) lay_comment_settings(file.test);
  }

  void narrow() {
    std::optional<Regex> filter;
    if (!selection_.filter.empty()) filter.emplace(selection_.filter);
    std::set<TestId> failed;
    for (const Test& test : selection_.failures) failed.insert(test.id);
    for (Candidate& file : files_)
      file.on_request = file.on_request && !failed.contains(file.test.id);
    const auto by_path = std::ranges::count(chosen_, true);
    for (std::size_t i = 0; i < files_.size(); ++i) {
      if (chosen_[i] && files_[i].listed) lay_comments(files_[i]);
      chosen_[i] = chosen_[i] && !files_[i].excluded &&
                   (!files_[i].on_request || !selection_.tags.empty()) &&
                   is_wanted(files_[i].test, filter);
    }
    if (by_path == 0 && selection_.files_only) return;
    if (by_path == 0 && !running_folder_.empty()) throw_already_running(running_folder_);
    if (by_path == 0) throw NoTestsFound("no tests found: the files that were found list none");
    if (std::ranges::count(chosen_, true) == 0)
      throw NoTestsFound(
          fmt::format("no tests found: the options rule out all {} that there are", by_path));
    choose_earlier(chosen_);
    for (std::size_t i = 0; i < files_.size(); ++i) {
      if (chosen_[i]) lay_comments(files_[i]);
    }
  }

  // A file that has not been read may be of a format that heeds the key.
  void warn_of_idle_keys() {
    if (idle_keys(files_).empty()) return;
    for (Candidate& file : files_) {
      if (file.guessed) examine(file, {});
    }
    for (const std::string& warning : idle_keys(files_)) selection_.warn(warning);
  }

  bool is_excluded(std::string_view path) const {
    return std::ranges::any_of(project_.suites,
                               [&](const Suite& suite) { return suite.section.excludes(path); });
  }

  void add_folder(const PathArgument& target) {
    if (const Format* build = target.build_format)
      return found_.push_back({target.path, false, build});
    const std::size_t before = found_.size();
    bool has_any = false;
    BuildSearch search(target.path, forced_);
    Walker walker(selection_.state_folder);
    walker.with_folders_to([&](const FoundFile& folder) { search.see(folder); });
    walker.walk(target.path, [&](FoundFile file) {
      if (wants_only_builds()) return;
      file.warn = selection_.warn;
      if (file.name == project_file && file.folder != project_.root && selection_.warn) {
        selection_.warn(fmt::format("{0}/{1} is not read from here; to use it, run assay in {0}",
                                    shown_path(file.folder), project_file));
      }
      const bool is_chosen = forced_ != nullptr && forced_->finds_when_chosen(file, target.path);
      const Format* format = is_chosen ? forced_ : format_claiming(file);
      if (format == nullptr) return;
      std::string path = join(file.folder, file.name);
      has_any = true;
      if (!is_excluded(path)) found_.push_back({std::move(path), !is_chosen, format});
    });
    if (has_any && found_.size() == before && failed_files_.empty() && search.builds().empty())
      throw NoTestsFound(
          fmt::format("no tests found in {}: {} excludes them all", target.text, project_file));
    if (found_.size() == before && (failed_files_.empty() || search.builds().size() == 1))
      return add_only_build(target, search);
    for (const FoundBuild& build : search.builds()) {
      if (!target.entry.empty() && build.folder == target.path) {
        found_.push_back({build.folder, false, build.format});
      } else if (selection_.note && !is_already_running(build.folder)) {
        selection_.note(fmt::format("the tests of the build folder {} are left out; `{}` runs them",
                                    shown_path(build.folder), command_to_run(build)));
      }
    }
  }

  void add_only_build(const PathArgument& target, const BuildSearch& search) {
    const FoundBuild build = search.only_build(target.text == "." ? "this folder" : target.text,
                                               selection_.paths.empty());
    if (build.is_whole && is_within(target.path, build.folder))
      searched_.back().path = build.folder;
    takes_part_of_build_ = takes_part_of_build_ || !build.is_whole;
    found_.push_back({build.folder, false, build.format});
  }

  void add_file(const PathArgument& target) {
    if (target.entry.empty() && failed_files_.contains(target.path)) return;
    const FoundFile file = found_file_at(target.path, true);
    // The shell's `dir/*` names references too.
    const std::string_view owner = owner_of(file, project_.variants);
    if (!owner.empty() && file.beside(owner) && selection_.paths.size() > 1) return;
    const Format* format = forced_ != nullptr ? forced_ : format_claiming(file);
    if (format == nullptr && ends_with_nocase(file.name, ".exe"))
      throw Error(fmt::format("{}: not a test; {}", target.text, advice_for_windows_programs));
    if (format == nullptr) {
      throw Error(
          fmt::format("{}: not a test: it is not executable, is in no suite, and its name "
                      "fits no format; --format gives it one",
                      target.text));
    }
    found_.push_back({target.path, forced_ == nullptr, format, true});
  }

  const Project& project_;
  const Selection& selection_;
  const Format* forced_;
  NamedTexts failed_files_;
  BuildFolders own_folders_;
  BuildFolders& folders_ =
      selection_.build_folders != nullptr ? *selection_.build_folders : own_folders_;
  std::vector<Candidate> files_;  // all of the suites', and then those that were found
  std::vector<bool> chosen_;      // parallel to them
  std::vector<PathArgument> searched_;
  std::vector<LooseFile> found_;
  bool takes_part_of_build_ = false;
  std::string running_folder_;  // a build folder that is left out, since it started this assay
};

}  // namespace

std::vector<Test> discover(const Project& project, const Selection& selection) {
  for (const std::string& suite : selection.suites) require_suite(project, suite);
  return Discovery(project, selection).run();
}

}  // namespace assay
