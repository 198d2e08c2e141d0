#include "formats/catch2/catch2_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cases/xml.hpp"

namespace assay::catch2 {
namespace {

using End = CaseRecord::End;

constexpr int all_skipped_code = 4;
constexpr int failure_code = 42;

void add_tags(ListedCase& listed, std::string_view text) {
  for (const std::string_view tag : split_words(text, "[]")) {
    if (tag == "." || tag == "!hide") {
      listed.hidden = true;
    } else {
      listed.tags.emplace_back(tag);
    }
  }
}

std::string squeezed(std::string_view text) {
  std::string rest(text);
  std::erase_if(rest, is_space);
  return rest;
}

// Each line is NAME, a tab, and @FILE:LINE. Any other is the program's own.
std::vector<ListedCase> read_names(std::string_view text) {
  std::vector<ListedCase> cases;
  for (const std::string_view line : split_words(text, "\n")) {
    const std::size_t mark = line.rfind("\t@");
    const auto place = mark == std::string_view::npos
                           ? std::nullopt
                           : assertion_at(fmt::format("{}\n", trim(line.substr(mark + 2))), "\n");
    if (!place) continue;
    const std::string_view name = line.substr(0, mark);
    cases.push_back({{.name = std::string(trim(name)),
                      .file = place->file,
                      .line = place->line,
                      .place = cases.size()}});
  }
  return cases;
}

// Adds what went wrong in a case or a section. Messages of INFO come before what they belong to.
void read_failures(pugi::xml_node parent, const std::string& sections, CaseRecord& record,
                   std::size_t depth = 0) {
  constexpr std::size_t deepest_section = 200;
  std::string context;
  for (const pugi::xml_node element : parent.children()) {
    const std::string_view kind = element.name();
    std::string text;
    if (kind == "Section" && depth < deepest_section) {
      read_failures(element,
                    fmt::format("{}\nin the section: {}", sections, attribute_of(element, "name")),
                    record, depth + 1);
    } else if (kind == "Info") {
      context += "\nwith the message: " + text_in(element);
      continue;
    } else if (kind == "Skip") {
      record.reason = text_in(element);
    } else if (kind == "Failure") {
      text = "FAIL: " + text_in(element);
    } else if (kind == "Exception" || kind == "FatalErrorCondition") {
      text = (kind == "Exception" ? "unexpected exception: " : "") + text_in(element);
    } else if (kind == "Expression" && attribute_of(element, "success") != "true") {
      const std::string original = text_in(element.child("Original"));
      const std::string expanded = text_in(element.child("Expanded"));
      const std::string_view macro = attribute_of(element, "type");
      text = macro.empty() ? original : fmt::format("{}( {} )", macro, original);
      if (expanded != original) text += "\nwith the values: " + expanded;
      if (const pugi::xml_node thrown = element.child("Exception"))
        text += "\nunexpected exception: " + text_in(thrown);
      if (const pugi::xml_node fatal = element.child("FatalErrorCondition"))
        text = fmt::format("{}, after this line", text_in(fatal));
    }
    if (kind == "FatalErrorCondition" || !element.child("FatalErrorCondition").empty())
      record.end = End::crashed;
    if (!text.empty())
      record.failures.push_back(assertion_in(element, text.append(context) += sections));
    context.clear();
  }
}

CaseRecord record_of(pugi::xml_node element) {
  CaseRecord record{.name = std::string(attribute_of(element, "name")),
                    .line = element.attribute("line").as_ullong()};
  read_failures(element, "", record);
  // After a signal, it may stand in a section that was never closed.
  const pugi::xml_node result = element.child("OverallResult");
  const std::string_view success = attribute_of(result, "success");
  if (record.end == End::crashed || (success != "true" && success != "false")) return record;
  record.seconds = result.attribute("durationInSeconds").as_double();
  for (const char* stream : {"StdOut", "StdErr"}) {
    if (const std::string text = text_in(result.child(stream)); !text.empty())
      record.output += text + "\n";
  }
  const std::string tags = lower(attribute_of(element, "tags"));
  const bool must_fail = contains(tags, "[!shouldfail]");
  if (success == "false") {
    record.end = must_fail && record.failures.empty() ? End::passed_unexpectedly : End::failed;
  } else if ((must_fail || contains(tags, "[!mayfail]")) && !record.failures.empty()) {
    record.end = End::failed_as_expected;
  } else {
    record.end = result.attribute("skips").as_uint() != 0 ? End::skipped : End::passed;
    record.failures.clear();
    return record;
  }
  record.reason = must_fail ? "[!shouldfail]" : "[!mayfail]";
  return record;
}

bool is_rule(std::string_view line, char sign) {
  constexpr std::size_t shortest_rule = 40;
  return line.size() >= shortest_rule && line.find_first_not_of(sign) == std::string_view::npos;
}

End end_in_summary(std::string_view report) {
  const std::string_view last = last_line(report);
  if (last.starts_with("All tests passed (") && last.ends_with(" in 1 test case)"))
    return End::passed;
  const std::string counts =
      squeezed(last_line(trim(report).substr(0, trim(report).size() - last.size())));
  if (!last.starts_with("assertions:")) return End::open;
  for (const auto& [word, end] : {std::pair{"passed", End::passed},
                                  {"skipped", End::skipped},
                                  {"failed", End::failed},
                                  {"failedasexpected", End::failed_as_expected}}) {
    if (counts == fmt::format("testcases:1|1{}", word)) return end;
  }
  return End::open;
}

}  // namespace

std::vector<ListedCase> read_list(std::string xml) {
  const XmlText text(std::move(xml));
  std::vector<ListedCase> cases;
  for (const pugi::xml_node element : text.list_root("MatchingTests").children("TestCase")) {
    const pugi::xml_node source = element.child("SourceInfo");
    cases.push_back({{.name = text_in(element.child("Name")),
                      .file = text_in(source.child("File")),
                      .line = source.child("Line").text().as_ullong(),
                      .place = cases.size()}});
    add_tags(cases.back(), text_in(element.child("Tags")));
  }
  return cases;
}

std::vector<ListedCase> read_old_lists(std::string_view names, std::string_view with_tags) {
  std::vector<ListedCase> cases = read_names(names);
  const std::vector<std::string_view> lines = split_words(with_tags, "\r\n");
  auto line = std::ranges::find_if(
      lines, [](std::string_view text) { return text.ends_with(" test cases:"); });
  const auto refuse = [] { throw Error("its lists are cut short, or mixed with other output"); };
  if (line == lines.end()) refuse();
  ++line;
  for (ListedCase& listed : cases) {
    // The first list puts a name in quotes if it starts with #.
    if (std::string& own = listed.facts.name;
        own.starts_with("\"#") && line != lines.end() && trim(*line).starts_with('#'))
      own = std::string(trim(own.substr(1, own.size() - 2)));
    const std::string name = squeezed(listed.facts.name);
    for (std::string_view rest = name; !rest.empty(); ++line) {
      const std::string piece = line != lines.end() ? squeezed(*line) : "\n";
      // A long word is broken with a hyphen.
      if (!consume(rest, piece) &&
          !(piece.ends_with('-') && consume(rest, piece.substr(0, piece.size() - 1))))
        refuse();
    }
    std::string tags;
    for (; line != lines.end() && line->starts_with("      "); ++line)
      tags.append(tags.empty() || !is_word(tags.back()) ? "" : " ") += trim(*line);
    add_tags(listed, tags);
  }
  if (line == lines.end() || !line->starts_with(fmt::format("{} matching test case", cases.size())))
    refuse();
  return cases;
}

CaseReport read_report(std::string xml) {
  for (const char* end : {"</Catch>", "</Catch2TestRun>"})
    drop_crashes_of_children(xml, "<FatalErrorCondition", end);
  const XmlText text(std::move(xml));
  const pugi::xml_node root = text.root();
  const pugi::xml_node group = root.child("Group");
  CaseReport report{.complete = text.is_complete() && !root.child("OverallResults").empty()};
  for (const pugi::xml_node parent : {root.parent(), root, group}) {
    for (const pugi::xml_node element : parent.children("TestCase"))
      report.records.push_back(record_of(element));
  }
  // Before 3.7.1, it is the number of failed assertions.
  report.bad_exits = {
      1, failure_code,
      std::min(root.child("OverallResults").attribute("failures").as_int(), UINT8_MAX)};
  const auto is_skip = [](const CaseRecord& record) { return record.end == End::skipped; };
  if (!report.records.empty() && std::ranges::all_of(report.records, is_skip))
    report.good_exit = all_skipped_code;
  return report;
}

CaseRecord read_summary(std::string_view report) {
  CaseRecord record{.end = end_in_summary(report)};
  if (record.end == End::failed_as_expected) record.reason = "[!shouldfail] or [!mayfail]";
  if (record.end == End::failed && !contains(report, ": FAILED:") &&
      !contains(report, "No assertions in"))
    return {.end = End::passed_unexpectedly, .reason = "[!shouldfail]"};
  constexpr std::string_view skip_mark = ": SKIPPED:\nexplicitly with message:\n";
  if (const std::size_t at = report.find(skip_mark);
      record.end == End::skipped && at != std::string_view::npos) {
    const std::string_view reason = report.substr(at + skip_mark.size());
    record.reason =
        fmt::format("{}", fmt::join(split_words(reason.substr(0, reason.find("\n\n"))), " "));
  }
  return record;
}

// A case's name stands between two rules, above those of its sections, which are indented.
std::vector<CaseRecord> failures_in(std::string_view output) {
  std::vector<CaseRecord> failed;
  std::string name;
  bool in_heading = false;
  bool in_assertion = false;
  for (const std::string_view whole : split_lines(output)) {
    const std::string_view line = chomp(whole);
    if (is_rule(line, '-')) {
      in_heading = !in_heading;
      if (in_heading) name.clear();
    } else if (in_heading) {
      if (name.empty() || indent_of(line) != 2) name.append(name.empty() ? "" : " ") += trim(line);
    } else if (auto assertion = name.empty() ? std::nullopt : assertion_at(line, ": FAILED:")) {
      add_failure(failed, name, std::move(*assertion));
      in_assertion = true;
      continue;
    } else if (in_assertion && !line.empty()) {
      failed.back().failures.back().text.append("\n") += line;
      continue;
    }
    in_assertion = false;
  }
  return failed;
}

}  // namespace assay::catch2
