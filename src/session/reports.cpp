#include "session/reports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <set>

#include "coverage/survey_view.hpp"
#include "formats/registry.hpp"
#include "report/annotations.hpp"
#include "report/html/html_report.hpp"
#include "report/job_summary.hpp"
#include "report/json_report.hpp"
#include "report/junit_report.hpp"
#include "report/report_file.hpp"
#include "report/tap_report.hpp"
#include "store/history.hpp"
#include "suite/path_argument.hpp"
#include "suite/project.hpp"
#include "sys/command.hpp"
#include "sys/path.hpp"
#include "vcs/checkout.hpp"

namespace assay {
namespace {

constexpr std::size_t recent_results = 20;
constexpr std::size_t recent_reach = 60;

std::string command_on(const Test& test, std::string_view command, std::string_view flags) {
  return fmt::format("assay {}{}{}{} {}", command, flags, test.variant.empty() ? "" : " --variant ",
                     test.variant, shell_quote(argument_for(test)));
}

Recent recent_for(const RunResults& run, const std::string& state_folder) try {
  if (run.info.number == 0) return {};
  return History(state_folder).recent(run.tests, run.info.number, recent_results, recent_reach);
} catch (const Error& error) {
  warn(fmt::format("{}; the page shows no history", error.what()));
  return {};
}

void write_html(const ReportPaths& paths, const RunResults& run, const std::string& state_folder,
                const NextSteps& next) {
  const coverage::Survey survey =
      coverage::survey(run.tests, paths.exports, coverage::Broken::warn);
  html::write_page(paths.html, run,
                   {std::string(file_name(project_root())), next, recent_for(run, state_folder),
                    coverage::survey_json(survey, {}), [](const Test& test, const Excerpt& log) {
                      return format_named(test.format).entries_of(log);
                    }});
}

}  // namespace

std::vector<std::string> ReportPaths::given() const {
  std::vector<std::string> paths{json, junit, tap, events, html};
  std::erase(paths, "");
  return paths;
}

int ReportPaths::terminal_fd() const {
  return std::ranges::count(given(), "-") != 0 ? STDERR_FILENO : STDOUT_FILENO;
}

bool ReportPaths::need_details() const {
  return !junit.empty() || !tap.empty() || !html.empty() || screen_of(terminal_fd()).github;
}

NextSteps next_steps(const RunResults& run, const std::string& state_folder,
                     std::string rerun_flags, std::optional<std::string> accept_flags) {
  const auto offers = std::make_shared<AcceptOffers>(run.tests, state_folder);
  for (std::size_t i = 0; i < run.tests.size(); ++i)
    offers->note(run.tests[i], run.outcomes[i].status);
  return next_steps(offers, std::move(rerun_flags), std::move(accept_flags));
}

NextSteps next_steps(std::shared_ptr<AcceptOffers> offers, std::string rerun_flags,
                     std::optional<std::string> accept_flags) {
  return {
      [flags = std::move(rerun_flags)](const Test& test) { return command_on(test, "run", flags); },
      [flags = std::move(accept_flags), known = std::move(offers)](const Test& test,
                                                                   const Verdict& verdict) {
        return flags && known->would_accept(test, verdict) ? command_on(test, "accept", *flags)
                                                           : "";
      }};
}

void check_reports(const ReportPaths& paths) {
  if (paths.html == "-") throw Error("--html takes a folder, and cannot go to standard output");
  std::set<std::string> taken;
  for (const std::string& given : paths.given()) {
    const std::string path = given == paths.html ? join(given, html::page_file) : given;
    if (path != "/dev/null" && !taken.insert(absolute_path(path)).second)
      throw Error(
          fmt::format("two reports cannot both go to {}", path == "-" ? "standard output" : path));
    check_report_path(path);
  }
  coverage::survey({}, paths.exports);
}

void write_reports(const ReportPaths& paths, const RunResults& run, const std::string& state_folder,
                   const NextSteps& next) {
  std::vector<std::string> problems;
  const auto attempt = [&](const std::string& path, const auto& write) {
    try {
      if (!path.empty()) write();
    } catch (const Error& error) {
      problems.emplace_back(error.what());
    }
  };
  attempt(paths.json, [&] { write_report(paths.json, run_json(run)); });
  attempt(paths.junit, [&] {
    const std::optional<Checkout> checkout = checkout_of(project_root());
    write_report(paths.junit, run_junit(run, checkout ? checkout->top : ""));
  });
  attempt(paths.tap, [&] { write_report(paths.tap, run_tap(run)); });
  attempt(paths.html, [&] { write_html(paths, run, state_folder, next); });
  if (screen_of(paths.terminal_fd()).github) {
    const std::string top = real_path(env_value("GITHUB_WORKSPACE").value_or(start_folder()));
    write_all(paths.terminal_fd(), github_annotations(run, top));
    if (const auto summary = env_value("GITHUB_STEP_SUMMARY"); summary && !summary->empty())
      append_job_summary(*summary, run);
  }
  if (!problems.empty()) throw Error(fmt::to_string(fmt::join(problems, "; ")));
}

}  // namespace assay
