#include "suite/discover.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/registry.hpp"
#include "model/stages.hpp"
#include "suite/comment_settings.hpp"
#include "suite/idle_keys.hpp"
#include "suite/path_argument.hpp"
#include "suite/suite_tests.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

void require_suite(const Project& project, const std::string& name) {
  if (std::ranges::count(project.suites, name, &Suite::name) != 0) return;
  std::vector<std::string_view> names;
  names.reserve(project.suites.size());
  for (const Suite& suite : project.suites) names.push_back(suite.name);
  if (names.empty()) throw Error(fmt::format(R"(no suite "{}": no assay.toml defines any)", name));
  throw Error(
      fmt::format(R"(no suite "{}"; the nearest is "{}")", name, nearest(name, names).word));
}

class Discovery {
 public:
  Discovery(const Project& project, const Selection& selection)
      : project_(project),
        selection_(selection),
        forced_(selection.format.empty() ? nullptr : &format_named(selection.format)),
        tests_(suite_tests(project, selection)),
        chosen_(tests_.size(), selection.paths.empty()),
        maker_(project, nullptr, selection) {}

  std::vector<Test> run() {
    for (const std::string& path : selection_.paths)
      add_target(path_argument_of(path, project_.root));
    if (selection_.paths.empty() && project_.suites.empty()) add_target({".", "", start_folder()});
    add_found();
    narrow();
    if (selection_.warn) warn_of_idle_keys(tests_, selection_.warn);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < tests_.size(); ++i) {
      if (chosen_[i] && kept++ != i) tests_[kept - 1] = std::move(tests_[i]);
    }
    tests_.resize(kept);
    const auto place = [](const Test& test) {
      return std::pair<std::string_view, std::size_t>(
          test.path, test.entry && test.entry->file == test.path ? test.entry->line : 0);
    };
    if (!std::ranges::is_sorted(tests_, {}, place)) std::ranges::stable_sort(tests_, {}, place);
    return std::move(tests_);
  }

 private:
  // A path narrows the suites. Only where it holds none of their tests is it searched.
  void add_target(const PathArgument& target) {
    if (!target.suite.empty()) require_suite(project_, target.suite);
    bool in_suite = false;
    for (std::size_t i = 0; i < tests_.size(); ++i) {
      Test& test = tests_[i];
      if (!target.covers(test)) continue;
      in_suite = true;
      if (forced_ == nullptr || test.path != target.path || test.format == forced_->name()) {
        chosen_[i] = true;
      } else {
        reformatted_.emplace(test.id + test.variant, test);
      }
    }
    if (in_suite) return;
    if (!target.suite.empty())
      throw Error(fmt::format("{}: not a test of that suite", target.text));
    searched_.push_back(target);
    if (is_folder(target.path)) {
      add_folder(target);
    } else {
      add_file(target);
    }
  }

  void add_found() {
    // Paths that overlap, or that lead to one folder through a link, find a file more than once.
    if (!std::ranges::is_sorted(found_)) std::ranges::sort(found_);
    const std::size_t first = tests_.size();
    tests_.reserve(first + found_.size());
    for (std::size_t i = 0; i < found_.size(); ++i) {
      if (i == 0 || found_[i].first != found_[i - 1].first)
        maker_.add(found_[i].first, *found_[i].second, tests_);
    }
    settle_listed_tests(tests_, first);
    chosen_.resize(tests_.size(), true);
    if (!std::ranges::all_of(searched_, &std::string::empty, &PathArgument::entry))
      choose_entries(first);
    for (auto& [key, test] : reformatted_) {
      test.format = forced_->name();
      forced_->expand(std::move(test), tests_, selection_.warn);
    }
    chosen_.resize(tests_.size(), true);
  }

  void choose_entries(std::size_t first) {
    std::fill(chosen_.begin() + static_cast<std::ptrdiff_t>(first), chosen_.end(), false);
    for (const PathArgument& target : searched_) {
      bool matched = target.entry.empty();
      for (std::size_t i = first; i < tests_.size(); ++i) {
        if (target.covers(tests_[i])) chosen_[i] = matched = true;
      }
      if (!matched)
        throw Error(
            fmt::format("{}: that file has no such test; `assay list` shows them", target.text));
    }
  }

  bool is_wanted(const Test& test, const std::optional<Regex>& filter) const {
    const Settings& settings = *test.settings;
    const auto tagged = [&](const std::string& tag) { return has_tag(test, tag); };
    return (selection_.format.empty() || equal_nocase(test.format, selection_.format)) &&
           (selection_.suites.empty() ||
            std::ranges::count(selection_.suites, settings.suite) != 0) &&
           // A test whose settings are broken may well have had the tag.
           (selection_.tags.empty() || settings.problem ||
            std::ranges::any_of(selection_.tags, tagged)) &&
           (!filter || filter->found_in(test.id));
  }

  void narrow() {
    const bool comments = !selection_.names_only || !selection_.tags.empty();
    std::optional<Regex> filter;
    if (!selection_.filter.empty()) filter.emplace(selection_.filter);
    const std::vector<bool> by_path = chosen_;
    for (std::size_t i = 0; i < tests_.size(); ++i) {
      if (!chosen_[i]) continue;
      if (comments) lay_comment_settings(tests_[i]);
      chosen_[i] = is_wanted(tests_[i], filter);
    }
    if (std::ranges::count(chosen_, true) == 0) {
      const auto found = std::ranges::count(by_path, true);
      if (found == 0) throw Error("no tests found: the files that were found list none");
      throw Error(fmt::format("no tests found: the options rule out all {} that there are", found));
    }
    choose_earlier_stages(tests_, chosen_);
    for (std::size_t i = 0; i < tests_.size(); ++i) {
      if (comments && chosen_[i] && !by_path[i]) lay_comment_settings(tests_[i]);
    }
  }

  bool is_excluded(std::string_view path) const {
    return std::ranges::any_of(project_.suites,
                               [&](const Suite& suite) { return suite.section.excludes(path); });
  }

  void add_folder(const PathArgument& target) {
    const std::size_t before = found_.size();
    Walker(selection_.state_folder).walk(target.path, [&](FoundFile file) {
      file.warn = selection_.warn;
      if (file.name == project_file && file.folder != project_.root && selection_.warn) {
        selection_.warn(fmt::format("{0}/{1} is not read from here; to use it, run assay in {0}",
                                    shown_path(file.folder), project_file));
      }
      const Format* format = format_claiming(file);
      if (format == nullptr) return;
      std::string path = join(file.folder, file.name);
      if (!is_excluded(path)) found_.emplace_back(std::move(path), format);
    });
    if (found_.size() == before) {
      throw Error(
          fmt::format("no tests found in {}: looked for NAME.t, NAME.test, NAME beside NAME.ref, "
                      "command lists, board tests and NAME.SCR",
                      target.text == "." ? "this folder" : target.text));
    }
  }

  void add_file(const PathArgument& target) {
    const FoundFile file = found_file_at(target.path, true);
    // The shell's `dir/*` names references too.
    const std::string_view owner = owner_of(file, project_.variants);
    if (!owner.empty() && file.beside(owner) && selection_.paths.size() > 1) return;
    const Format* format = forced_ != nullptr ? forced_ : format_claiming(file);
    if (format == nullptr) {
      throw Error(
          fmt::format("{}: not a test: it is not executable, is in no suite, and its name "
                      "fits no format; --format gives it one",
                      target.text));
    }
    found_.emplace_back(target.path, format);
  }

  const Project& project_;
  const Selection& selection_;
  const Format* forced_;
  std::vector<Test> tests_;   // all of the suites', and then those that were found
  std::vector<bool> chosen_;  // parallel to them
  TestMaker maker_;
  std::vector<PathArgument> searched_;
  std::vector<std::pair<std::string, const Format*>> found_;
  std::map<std::string, Test> reformatted_;  // a suite's tests, named with another --format
};

}  // namespace

std::vector<Test> discover(const Project& project, const Selection& selection) {
  for (const std::string& suite : selection.suites) require_suite(project, suite);
  return Discovery(project, selection).run();
}

}  // namespace assay
