#include "report/junit_report.hpp"

#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>
#include <utility>

#include "report/result_view.hpp"
#include "report/visible.hpp"
#include "sys/clock.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// pugixml escapes markup, but would pass on control characters and bytes that are not UTF-8.
void set(pugi::xml_node element, const char* attribute, std::string_view text) {
  element.append_attribute(attribute) = printable(text).c_str();
}

void set_time(pugi::xml_node element, double seconds) {
  set(element, "time", fmt::format("{:.3f}", seconds));
}

void set_counts(pugi::xml_node element, const Tally& tally) {
  element.append_attribute("tests") = tally.total();
  element.append_attribute("failures") = tally[Status::fail];
  element.append_attribute("errors") = tally[Status::not_run];
}

// Empty for a test that simply passed.
std::string_view element_for(Status status) {
  switch (status) {
    case Status::pass: return {};
    case Status::fail: return "failure";
    case Status::not_run: return "error";
    case Status::flaky: return "flakyFailure";
    default: return "skipped";
  }
}

// Its suite, else its container, else its folder.
std::string_view group_of(const Test& test) {
  if (!test.settings->suite.empty()) return test.settings->suite;
  if (!test.id.name.empty()) return test.id.file;
  return contains(test.id.file, '/') ? folder_of(test.id.file) : test.format;
}

void add_case(pugi::xml_node suite, const Test& test, const Verdict& verdict,
              const std::string& top) {
  const Outcome& outcome = verdict.outcome;
  pugi::xml_node element = suite.append_child("testcase");
  set(element, "name", label(test));
  // Jenkins takes what stands before a dot for a package.
  set(element, "classname", replace_all(replace_all(group_of(test), ".", "_"), "/", "."));
  const bool in_checkout = !top.empty() && is_within(source_of(test), top);
  set(element, "file", relative_path(source_of(test), in_checkout ? top : test.settings->root));
  set_time(element, outcome.seconds);

  const bool explained = !verdict.differences.empty() || !verdict.notes.empty();
  std::string details = explained ? details_text(verdict) : "";
  if (const std::string name(element_for(outcome.status)); !name.empty()) {
    pugi::xml_node result = element.append_child(name.c_str());
    set(result, "message",
        (outcome.status == Status::ignored ? "ignored: " : "") + outcome.message);
    set(result, "type",
        outcome.status == Status::fail ? name_of(outcome.cause) : name_of(outcome.status));
    // GitLab shows this text, and not the message.
    if (is_unwell(outcome.status))
      result.text() = (printable(outcome.message) + "\n" + std::exchange(details, {})).c_str();
  }
  if (!details.empty()) element.append_child("system-out").text() = details.c_str();
}

}  // namespace

std::string run_junit(const RunResults& run, const std::string& top) {
  std::map<std::string_view, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < run.tests.size(); ++i) groups[group_of(run.tests[i])].push_back(i);

  pugi::xml_document document;
  pugi::xml_node all = document.append_child("testsuites");
  set(all, "name", "assay");
  set_counts(all, tally_of(run.outcomes));
  set_time(all, run.info.seconds);
  for (const auto& [name, members] : groups) {
    pugi::xml_node suite = all.append_child("testsuite");
    Tally tally;
    double seconds = 0;
    for (const std::size_t i : members) {
      add_case(suite, run.tests[i], run.verdict(i), top);
      tally.add(run.outcomes[i].status);
      seconds += run.outcomes[i].seconds;
    }
    set(suite, "name", name);
    set_counts(suite, tally);
    suite.append_attribute("skipped") =
        tally[Status::skip] + tally[Status::known_bug] + tally[Status::ignored];
    set_time(suite, seconds);
    set(suite, "timestamp", utc_time(run.info.started));
  }
  std::ostringstream text;
  document.save(text, " ");
  return std::move(text).str();
}

}  // namespace assay
