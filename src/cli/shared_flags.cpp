#include "cli/shared_flags.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <set>

#include "coverage/claims.hpp"
#include "formats/registry.hpp"
#include "lookup/narrowing.hpp"
#include "model/prerequisites.hpp"
#include "report/page.hpp"
#include "store/state_folder.hpp"
#include "suite/boot_tests.hpp"
#include "suite/path_argument.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "vcs/checkout.hpp"

namespace assay::cli {
namespace {

// A misspelt variant would quietly run the suite's plain command.
void warn_of_unknown_variants(const Project& project, std::span<const std::string> variants) {
  const std::vector<std::string_view> known(project.variants.begin(), project.variants.end());
  for (const std::string& variant : variants) {
    const Nearest guess = nearest(variant, known);
    if (guess.distance == 0 || guess.distance > 2) continue;
    warn(fmt::format(R"(assay.toml has no settings for the variant "{}", but has for "{}")",
                     variant, guess.word));
  }
}

}  // namespace

CLI::Option* add_count(CLI::App& app, const std::string& name, std::size_t& count,
                       const std::string& help) {
  const auto problem = [](std::string_view text) {
    const auto number = consume_number(text);
    return number.value_or(0) == 0 || !text.empty() ? "it must be a whole number, at least 1" : "";
  };
  return app.add_option(name, count, help)->type_name("N")->check(problem)->take_last();
}

std::vector<std::string> take_tests(std::vector<std::string>& words) {
  const auto is_test = [](const std::string& word) {
    try {
      const std::string path = path_argument_of(word, project_root()).path;
      return is_file(path) || is_folder(path);
    } catch (const Error&) {
      return false;
    }
  };
  const auto first = std::find_if(words.begin() + (words.empty() ? 0 : 1), words.end(), is_test);
  std::vector<std::string> paths(first, words.end());
  words.erase(first, words.end());
  return paths;
}

void add_json(CLI::App& app, std::string& path, std::string_view what) {
  app.add_option("--json", path, fmt::format("Write {} as JSON; - is standard output", what))
      ->type_name("FILE");
}

CLI::Option* add_force(CLI::App& app, bool& force) {
  return app.add_flag("--force", force, "Accept in spite of a refusal that names this flag");
}

void add_variant(CLI::App& app, std::string& variant) {
  app.add_option("--variant", variant, "Only this variant")
      ->type_name("NAME")
      ->check(variant_name_problem);
}

void add_state_dir(CLI::App& app, std::string& value) {
  app.add_option("--state-dir", value,
                 "Where runs are stored (default: .assay in the project root)")
      ->type_name("DIR");
}

std::string state_dir_flag(const std::string& value) {
  return value.empty() ? "" : " --state-dir " + shell_quote(value);
}

std::string state_folder_of(const std::string& flag, const std::string& root) {
  return flag.empty() ? join(root, default_state_folder) : absolute_path(flag);
}

CLI::Option* add_repeatable(CLI::App& app, const std::string& name,
                            std::vector<std::string>& values, const std::string& value_name,
                            const std::string& help) {
  return app.add_option(name, values, help)->type_name(value_name)->allow_extra_args(false);
}

void SelectionFlags::declare(CLI::App& app) {
  app.add_option("paths", selection_.paths, "Tests, or folders to search")->type_name("PATH");
  add_repeatable(app, "--suite", selection_.suites, "NAME", "Only this suite of assay.toml");
  add_repeatable(app, "--tag", selection_.tags, "TAG", "Only tests with any of these tags")
      ->delimiter(',');
  app.add_option("--filter", selection_.filter, "Only tests whose id has a match")
      ->type_name("REGEX");
  add_repeatable(app, "--covering", covering_, "API", "Only tests that claim to cover this API");
  app.add_option("--format", selection_.format,
                 "The format of named files; in folders, the only one to take")
      ->type_name("NAME");
  add_repeatable(app, "--variant", selection_.variants, "NAME", "Each test once under each variant")
      ->delimiter(',')
      ->check(variant_name_problem);
  app.add_flag("--failed", failed_, "Only tests that failed, or did not get to run");
  changed_ =
      app.add_option("--changed", changed_since_,
                     "Only tests that the changes since REV concern (default: uncommitted ones)")
          ->type_name("[REV]")
          ->expected(0, 1);
  add_state_dir(app, state_dir_);
}

// In `--changed tests/`, the word after the flag is no revision.
bool SelectionFlags::changed_is_path(const Project& project) const {
  if (changed_since_.empty() || !exists(changed_since_)) return false;
  const std::optional<Checkout> checkout = checkout_of(project.root);
  return !checkout || checkout->subversion || commit_called(checkout->top, changed_since_).empty();
}

Selection SelectionFlags::selection(const Project& project) const {
  Selection selection = selection_;
  if (changed_is_path(project)) selection.paths.push_back(changed_since_);
  selection.state_folder = state_folder_of(state_dir_, project.root);
  // A file is looked at once for each variant, and for each suite that has it.
  const auto once = [](void (*say)(std::string_view), std::set<std::string>& said) {
    return [say, &said](std::string_view message) {
      if (said.emplace(message).second) say(message);
    };
  };
  selection.warn = once(warn, warnings_);
  selection.note = once(note, notes_);
  return selection;
}

void SelectionFlags::repeat_notes() const { std::ranges::for_each(notes_, note); }

std::vector<Test> SelectionFlags::tests(const Project& project, Layer flags,
                                        BuildFolders* folders) const {
  Selection wanted = selection(project);
  wanted.flags = std::move(flags);
  wanted.build_folders = folders;
  if (failed_) wanted.failures = stored_failures(wanted.state_folder);
  warn_of_unknown_variants(project, wanted.variants);
  std::vector<Test> tests = covering(discover_with_boots(project, wanted));
  if (*changed_)
    tests = changed_since(tests, project.root, changed_is_path(project) ? "" : changed_since_);
  const bool unchanged = tests.empty();
  if (failed_) tests = failed_last(tests, wanted.state_folder);
  if (tests.empty())
    Page(STDERR_FILENO)
        .line(unchanged ? "no test is concerned by the changes"
                        : "no such test failed when it last ran");
  return tests;
}

Baselines::Reach SelectionFlags::reach() const {
  const bool picks_within_files =
      failed_ || *changed_ || !covering_.empty() || !selection_.suites.empty() ||
      !selection_.tags.empty() || !selection_.filter.empty() ||
      std::ranges::any_of(selection_.paths, [](const std::string& path) { return !exists(path); });
  if (picks_within_files) return Baselines::Reach::some;
  return selection_.paths.empty() && selection_.format.empty() ? Baselines::Reach::all
                                                               : Baselines::Reach::whole_files;
}

std::vector<Test> SelectionFlags::covering(std::vector<Test> tests) const {
  if (covering_.empty()) return tests;
  std::vector<Test> claiming = tests;
  coverage::keep_covering(claiming, covering_);
  std::set<std::string> labels;
  for (const Test& test : claiming) labels.insert(label(test));
  return with_prerequisites(tests, [&](const Test& test) { return labels.contains(label(test)); });
}

void LastRunFlags::declare(CLI::App& app) {
  app.add_option("paths", query_.paths, "Only these tests or folders")->type_name("PATH");
  add_variant(app, query_.variant);
  add_force(app, force_);
  add_state_dir(app, query_.state_folder);
}

LastRun LastRunFlags::load() const {
  LastRunQuery query = query_;
  query.state_folder = state_folder();
  return load_last_run(query);
}

}  // namespace assay::cli
