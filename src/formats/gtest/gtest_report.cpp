#include "formats/gtest/gtest_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cases/xml.hpp"

namespace assay::gtest {
namespace {

using End = CaseRecord::End;

constexpr std::string_view failed_mark = "[  FAILED  ] ";
constexpr std::size_t most_printed_lines = 20;

std::string full_name(pugi::xml_node suite, pugi::xml_node element) {
  return fmt::format("{}.{}", attribute_of(suite, "name"), attribute_of(element, "name"));
}

// Its first line is the place.
Assertion assertion_of(pugi::xml_node element) {
  const std::string text = text_in(element) + "\n";
  return assertion_at(text, "\n").value_or(Assertion{.text = std::string(trim(text))});
}

std::vector<Assertion> assertions_in(pugi::xml_node element) {
  std::vector<Assertion> all;
  for (const pugi::xml_node failure : element.children("failure"))
    all.push_back(assertion_of(failure));
  return all;
}

// One that a set-up kept from running is called skipped, or even completed. Its time gives it away.
bool never_ran(pugi::xml_node element) {
  return attribute_of(element, "timestamp").starts_with("19");
}

CaseRecord record_of(pugi::xml_node suite, pugi::xml_node element) {
  CaseRecord record{.name = full_name(suite, element),
                    .line = element.attribute("line").as_ullong(),
                    .end = End::skipped,
                    .seconds = element.attribute("time").as_double(),
                    .failures = assertions_in(element)};
  const std::string_view result = attribute_of(element, "result");
  const std::string_view status = attribute_of(element, "status");
  if (!record.failures.empty()) {
    record.end = End::failed;
  } else if (status == "notrun") {
    record.reason = "it is disabled";
  } else if (never_ran(element)) {
    record.reason = "a set-up skipped it";
  } else if (result == "skipped" || status == "skipped") {
    if (const pugi::xml_node why = element.child("skipped")) record.reason = assertion_of(why).text;
  } else {
    record.end = status == "run" ? End::passed : End::failed;
  }
  return record;
}

// The set-ups and tear-downs that failed, by suite. The program's own have an empty name. Only
// newer releases put those of a suite in the report.
std::map<std::string, std::vector<Assertion>, std::less<>> failed_fixtures(
    pugi::xml_node root, std::string_view output) {
  std::map<std::string, std::vector<Assertion>, std::less<>> failed;
  for (const pugi::xml_node suite : root.children("testsuite")) {
    const std::string_view name = attribute_of(suite, "name");
    if (auto own = assertions_in(suite.find_child_by_attribute("testcase", "name", ""));
        !own.empty())
      failed[std::string(name == "NonTestSuiteFailure" ? "" : name)] = std::move(own);
  }
  for (std::string_view line : split_words(output, "\n")) {
    const std::size_t end = line.find(": SetUpTestSuite or TearDownTestSuite");
    if (end != std::string_view::npos && line.starts_with(failed_mark))
      failed.try_emplace(std::string(line.substr(failed_mark.size(), end - failed_mark.size())));
  }
  for (CaseRecord& printed : failures_in(output)) {
    const auto known = failed.find(printed.reason);
    if (printed.name.empty() && known != failed.end() && known->second.empty())
      known->second = std::move(printed.failures);
  }
  return failed;
}

}  // namespace

std::vector<ListedCase> read_list(std::string xml) {
  const XmlText text(std::move(xml));
  const pugi::xml_node root = text.list_root("testsuites");
  std::vector<ListedCase> cases;
  cases.reserve(std::min(root.attribute("tests").as_uint(), 1'000'000U));
  for (const pugi::xml_node suite : root.children("testsuite")) {
    for (const pugi::xml_node element : suite.children("testcase")) {
      // Then it is a report, and the program has run its cases in place of listing them.
      if (!element.attribute("status").empty())
        throw Error("it ran its cases, and did not list them");
      cases.push_back({{.name = full_name(suite, element),
                        .file = std::string(attribute_of(element, "file")),
                        .line = element.attribute("line").as_ullong(),
                        .place = cases.size()}});
    }
  }
  return cases;
}

CaseReport read_report(std::string xml, std::string_view output) {
  const XmlText text(std::move(xml));
  CaseReport report{.complete =
                        text.is_complete() && text.root().name() == std::string_view("testsuites")};
  // It is written in one go, so a part of it may end in the middle of a failure.
  if (!report.complete) return report;
  auto unexplained = failed_fixtures(text.root(), output);
  const auto fixtures = unexplained;
  const bool has_failures = !fixtures.empty() || text.root().attribute("failures").as_uint() != 0;
  for (const pugi::xml_node suite : text.root().children("testsuite")) {
    auto fixture = fixtures.find(attribute_of(suite, "name"));
    if (fixture == fixtures.end()) fixture = fixtures.find("");
    for (const pugi::xml_node element : suite.children("testcase")) {
      if (attribute_of(element, "name").empty()) continue;
      CaseRecord record = record_of(suite, element);
      if (never_ran(element) && attribute_of(element, "status") != "notrun" &&
          record.failures.empty()) {
        if (fixture != fixtures.end()) {
          record.end = End::not_set_up;
          record.reason = fixture->first.empty() ? "a global set-up" : "SetUpTestSuite";
          record.failures = fixture->second;
          unexplained.erase(fixture->first);
        } else if (has_failures) {
          continue;  // --gtest_fail_fast has left it out
        }
      }
      report.records.push_back(std::move(record));
    }
  }
  report.fails_outside = !unexplained.empty();
  for (const auto& [suite, assertions] : unexplained)
    std::ranges::copy(assertions, std::back_inserter(report.outside));
  return report;
}

std::optional<Marker> marker_in(std::string_view line) {
  static constexpr auto marks = std::to_array<std::pair<std::string_view, Marker::Kind>>(
      {{"[ RUN      ] ", Marker::Kind::start},
       {"[       OK ] ", Marker::Kind::end},
       {"[  SKIPPED ] ", Marker::Kind::end},
       {failed_mark, Marker::Kind::failed_end}});
  for (std::size_t at = line.find("[ "); at != std::string_view::npos;
       at = line.find("[ ", at + 1)) {
    for (const auto& [mark, kind] : marks) {
      if (std::string_view rest = line.substr(at); consume(rest, mark))
        return Marker{kind, at, rest};
    }
  }
  return std::nullopt;
}

std::string without_chatter(std::string_view output, std::span<const Assertion> shown) {
  static constexpr auto starts = std::to_array<std::string_view>(
      {"Running main() from ", "Note: Google Test filter = ", "Note: This is test shard ",
       "[==========] ", "[----------] ", "[  PASSED  ] ", "[  SKIPPED ] ", "[ DISABLED ] ",
       failed_mark, "  YOU HAVE "});
  std::string rest;
  for (const std::string_view line : split_lines(output)) {
    const bool is_chatter = std::ranges::any_of(
        starts, [&](std::string_view start) { return line.starts_with(start); });
    const std::string_view after_count =
        line.substr(std::min(line.find_first_not_of(" 0123456789"), line.size()));
    if (!is_chatter && !after_count.starts_with("FAILED TEST")) rest += line;
  }
  for (const Assertion& each : shown.first(std::min(shown.size(), most_printed_lines))) {
    const std::string place =
        each.file.empty() ? "unknown file" : fmt::format("{}:{}", each.file, each.line);
    rest = replace_all(rest, fmt::format("{}: Failure\n{}\n", place, each.text), "");
  }
  return std::string(trim_right(rest)).erase(0, rest.find_first_not_of('\n')) + "\n";
}

std::vector<CaseRecord> failures_in(std::string_view output) {
  std::vector<CaseRecord> failed;
  CaseRecord record;
  std::size_t room = 0;  // for lines of the latest assertion
  const auto move_on = [&](CaseRecord next, bool has_failed) {
    if (has_failed || (record.name.empty() && !record.failures.empty()))
      failed.push_back(std::move(record));
    record = std::move(next);
    room = 0;
  };
  std::string suite;
  for (const std::string_view whole : split_lines(output)) {
    const std::string_view line = chomp(whole);
    const std::optional<Marker> marker = marker_in(line);
    if (marker && marker->kind == Marker::Kind::start && record.name.empty()) {
      move_on({.name = std::string(marker->rest)}, false);
    } else if (marker && marker->kind != Marker::Kind::start && !record.name.empty() &&
               marker->rest.starts_with(record.name)) {
      record.end = End::failed;
      move_on({.reason = suite}, marker->kind == Marker::Kind::failed_end);
    } else if (line.starts_with("[----------] ") && record.name.empty()) {
      const std::size_t from = line.find(" from ");
      suite = from == std::string_view::npos || line.ends_with(" total)")
                  ? ""
                  : line.substr(from + 6, line.find(", where") - from - 6);
      move_on({.reason = suite}, false);
    } else if (auto assertion =
                   line.ends_with(": Failure") ? assertion_at(line, ": Failure") : std::nullopt) {
      record.failures.push_back(std::move(*assertion));
      room = most_printed_lines;
    } else if (room != 0 && !line.empty() && !marker) {
      record.failures.back().text.append(--room + 1 == most_printed_lines ? "" : "\n") += line;
    } else {
      room = 0;
    }
  }
  move_on({}, !record.name.empty());
  return failed;
}

}  // namespace assay::gtest
