#include "suite/discover.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/registry.hpp"
#include "suite/suite_tests.hpp"
#include "suite/target.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

void require_suite(const Project& project, const std::string& name) {
  if (std::ranges::count(project.suites, name, &Suite::name) != 0) return;
  std::vector<std::string_view> names;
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
        from_suites_(suite_tests(project, selection)),
        chosen_(from_suites_.size(), selection.paths.empty()),
        maker_(project, nullptr, selection) {}

  std::vector<Test> run() {
    for (const std::string& path : selection_.paths) add_target(target_of(path, project_.root));
    if (selection_.paths.empty() && project_.suites.empty()) add_target({".", "", start_folder()});

    // Paths that overlap, or that lead to one folder through a link, find a file more than once.
    if (!std::ranges::is_sorted(found_)) std::ranges::sort(found_);
    std::vector<Test> tests;
    tests.reserve(found_.size() + from_suites_.size());
    for (std::size_t i = 0; i < found_.size(); ++i) {
      if (i == 0 || found_[i].first != found_[i - 1].first) {
        maker_.add(found_[i].first, *found_[i].second, tests);
      }
    }
    for (std::size_t i = 0; i < from_suites_.size(); ++i) {
      if (chosen_[i]) tests.push_back(std::move(from_suites_[i]));
    }
    if (!from_suites_.empty()) std::ranges::stable_sort(tests, {}, &Test::path);
    return tests;
  }

 private:
  // A path narrows the suites. Only where it holds none of their tests is it searched.
  void add_target(const Target& target) {
    if (!target.suite.empty()) require_suite(project_, target.suite);
    bool in_suite = false;
    for (std::size_t i = 0; i < from_suites_.size(); ++i) {
      Test& test = from_suites_[i];
      if (!target.covers(test)) continue;
      chosen_[i] = in_suite = true;
      if (forced_ != nullptr && test.path == target.path) test.format = forced_->name();
    }
    if (in_suite) return;
    if (!target.suite.empty())
      throw Error(fmt::format("{}: not a test of that suite", target.text));
    if (is_folder(target.path)) {
      add_folder(target);
    } else {
      add_file(target);
    }
  }

  bool is_excluded(std::string_view path) const {
    return std::ranges::any_of(project_.suites,
                               [&](const Suite& suite) { return suite.section.excludes(path); });
  }

  void add_folder(const Target& target) {
    const std::size_t before = found_.size();
    Walker(selection_.state_folder).walk(target.path, [&](const Sighting& file) {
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
          fmt::format("no tests found in {}: looked for NAME.t, NAME.test, and NAME beside "
                      "NAME.ref",
                      target.text == "." ? "this folder" : target.text));
    }
  }

  void add_file(const Target& target) {
    const Sighting file = sighting_of(target.path, true);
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
  std::vector<Test> from_suites_;
  std::vector<bool> chosen_;
  TestMaker maker_;
  std::vector<std::pair<std::string, const Format*>> found_;
};

void narrow(std::vector<Test>& tests, const Selection& selection) {
  const std::size_t found = tests.size();
  std::optional<Regex> filter;
  if (!selection.filter.empty()) filter.emplace(selection.filter);
  std::erase_if(tests, [&](const Test& test) {
    const Settings& settings = *test.settings;
    const auto tagged = [&](const std::string& tag) { return has_tag(settings, tag); };
    return (!selection.format.empty() && !equal_nocase(test.format, selection.format)) ||
           (!selection.suites.empty() &&
            std::ranges::count(selection.suites, settings.suite) == 0) ||
           (!selection.tags.empty() && std::ranges::none_of(selection.tags, tagged)) ||
           (filter && !filter->found_in(test.id));
  });
  if (tests.empty()) {
    throw Error(fmt::format("no tests found: the options rule out all {} that there are", found));
  }
}

}  // namespace

std::vector<Test> discover(const Project& project, const Selection& selection) {
  for (const std::string& suite : selection.suites) require_suite(project, suite);
  std::vector<Test> tests = Discovery(project, selection).run();
  narrow(tests, selection);
  return tests;
}

}  // namespace assay
