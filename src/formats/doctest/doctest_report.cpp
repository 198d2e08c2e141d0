#include "formats/doctest/doctest_report.hpp"

#include <fmt/format.h>

#include "cases/xml.hpp"

namespace assay::doctest {
namespace {

using End = CaseRecord::End;

std::string expression_text(pugi::xml_node element) {
  std::string text =
      fmt::format("{}( {} )", attribute_of(element, "type"), text_in(element.child("Original")));
  for (const auto& [name, words] : {std::pair{"Expanded", "with the values"},
                                    {"ExpectedException", "expected exception"},
                                    {"ExpectedExceptionString", "expected message"},
                                    {"Exception", "exception"}}) {
    if (const std::string own = text_in(element.child(name)); !own.empty())
      text += fmt::format("\n{}: {}", words, own);
  }
  return text;
}

// Adds what went wrong in a case or a subcase. A WARN fails nothing.
void read_failures(pugi::xml_node parent, const std::string& subcases, CaseRecord& record,
                   std::size_t depth = 0) {
  constexpr std::size_t deepest_subcase = 200;
  for (const pugi::xml_node element : parent.children()) {
    const std::string_view kind = element.name();
    const bool is_warning = attribute_of(element, "type").starts_with("WARN");
    std::string text;
    if (kind == "SubCase" && depth < deepest_subcase) {
      read_failures(element,
                    fmt::format("{}\nin the subcase: {}", subcases, attribute_of(element, "name")),
                    record, depth + 1);
    } else if (kind == "Exception") {
      const bool is_crash = element.attribute("crash").as_bool();
      if (is_crash) record.end = End::crashed;
      text = (is_crash ? "" : "unexpected exception: ") + text_in(element);
    } else if (kind == "Message" && is_warning) {
      record.output += text_in(element.child("Text")) + "\n";
    } else if (kind == "Message") {
      text = "FAIL: " + text_in(element.child("Text"));
    } else if (kind == "Expression" && !is_warning && attribute_of(element, "success") != "true") {
      text = expression_text(element);
    }
    if (text.empty()) continue;
    for (const pugi::xml_node info : element.children("Info"))
      text += "\nwith the message: " + text_in(info);
    record.failures.push_back(assertion_in(element, text + subcases));
  }
}

// Older releases give only the counts.
bool has_succeeded(pugi::xml_node result, bool has_failures, bool must_fail, bool may_fail) {
  if (const pugi::xml_attribute said = result.attribute("test_case_success"))
    return said.value() == std::string_view("true");
  const std::string_view count = attribute_of(result, "failures");
  const std::string_view expected = attribute_of(result, "expected_failures");
  const bool has_failed = has_failures || count != "0";
  if (must_fail || (has_failed && may_fail)) return has_failed;
  return expected.empty() ? !has_failed : count == expected;
}

CaseRecord record_of(pugi::xml_node element) {
  CaseRecord record{.name = std::string(attribute_of(element, "name")),
                    .line = element.attribute("line").as_ullong()};
  read_failures(element, "", record);
  const pugi::xml_node result = element.child("OverallResultsAsserts");
  if (record.end == End::crashed || attribute_of(result, "failures").empty()) return record;
  record.seconds = result.attribute("duration").as_double();
  const bool must_fail = element.attribute("should_fail").as_bool();
  const bool counts_failures = !result.attribute("expected_failures").empty();
  record.reason = must_fail ? "should_fail" : counts_failures ? "expected_failures" : "may_fail";
  if (const double limit = element.attribute("timeout").as_double();
      limit > 0 && record.seconds > limit)
    record.failures.push_back(
        {.text = fmt::format("it took longer than its own timeout of {:g}s", limit)});
  const bool may_fail = element.attribute("may_fail").as_bool();
  if (has_succeeded(result, !record.failures.empty(), must_fail, may_fail)) {
    // Else the failures are those of a child process, which do not count.
    if (!must_fail && !counts_failures && !may_fail) record.failures.clear();
    record.end = record.failures.empty() ? End::passed : End::failed_as_expected;
  } else {
    record.end = record.failures.empty() && (must_fail || counts_failures)
                     ? End::passed_unexpectedly
                     : End::failed;
  }
  return record;
}

}  // namespace

std::vector<ListedCase> read_list(std::string xml) {
  const XmlText text(std::move(xml));
  const pugi::xml_node root = text.list_root("doctest");
  if (!root.child("OverallResultsAsserts").empty())
    throw Error("it ran its cases, and did not list them");
  std::vector<ListedCase> cases;
  for (const pugi::xml_node element : root.children("TestCase")) {
    ListedCase& listed =
        cases.emplace_back(ProgramCase{.name = std::string(attribute_of(element, "name")),
                                       .file = std::string(attribute_of(element, "filename")),
                                       .line = element.attribute("line").as_ullong(),
                                       .place = cases.size(),
                                       .disabled = element.attribute("skipped").as_bool()});
    if (const std::string_view suite = attribute_of(element, "testsuite"); !suite.empty())
      listed.tags.emplace_back(suite);
  }
  return cases;
}

CaseReport read_report(std::string xml) {
  drop_crashes_of_children(xml, R"(<Exception crash="true")", "</doctest>");
  const XmlText text(std::move(xml));
  const pugi::xml_node root = text.root();
  CaseReport report{.complete =
                        text.is_complete() && !root.child("OverallResultsTestCases").empty()};
  const auto read_cases = [&](pugi::xml_node parent) {
    for (const pugi::xml_node element : parent.children("TestCase")) {
      if (element.attribute("skipped").empty()) report.records.push_back(record_of(element));
    }
  };
  read_cases(root.parent());
  for (const pugi::xml_node suite : root.children("TestSuite")) read_cases(suite);
  return report;
}

std::vector<CaseRecord> failures_in(std::string_view output) {
  std::vector<CaseRecord> failed;
  std::string_view name;
  bool in_assertion = false;
  for (const std::string_view whole : split_lines(output)) {
    std::string_view line = chomp(whole);
    std::optional<Assertion> assertion = assertion_at(line, ": ERROR:");
    if (!assertion) assertion = assertion_at(line, ": FATAL ERROR:");
    const bool goes_on = std::exchange(in_assertion, false) && line.starts_with("  ");
    if (consume(line, "TEST CASE:  ") || line.starts_with("  Scenario: ")) {
      name = trim(line);
    } else if (assertion && !name.empty()) {
      add_failure(failed, name, std::move(*assertion));
      in_assertion = true;
    } else if (goes_on) {
      failed.back().failures.back().text.append("\n") += trim(line);
      in_assertion = true;
    } else if (contains(line, "Marking it as not failed") && !failed.empty() &&
               failed.back().name == name) {
      failed.pop_back();
    }
  }
  return failed;
}

}  // namespace assay::doctest
