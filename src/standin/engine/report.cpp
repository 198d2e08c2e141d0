#include "standin/engine/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "boards/keys.hpp"
#include "formats/board/protocol.hpp"
#include "report/result_view.hpp"
#include "sys/clock.hpp"
#include "sys/path.hpp"

namespace assay::engine {
namespace {

using board::Member;

struct Flag {
  std::size_t column;
  char letter;
  std::string_view meaning;
  bool (*holds)(const Member&);
};

constexpr auto flags = std::to_array<Flag>({
    {1, 'f', "the expected value is a file",
     [](const Member& m) { return m.expects == Member::Expects::file; }},
    {1, 'v', "the expected value is in its JSON",
     [](const Member& m) { return m.expects == Member::Expects::value; }},
    {1, 'p', "the expected value comes from the host's Python",
     [](const Member& m) { return m.expects == Member::Expects::host; }},
    {2, 'r', "the expected value is regex lines",
     [](const Member& m) { return core_keys.regex.of(m.test); }},
    {3, 'i', "its failure is ignored", [](const Member& m) { return core_keys.ignore.of(m.test); }},
    {4, 's', "the user skips it", [](const Member& m) { return m.is_skipped(); }},
});

constexpr char job_flag = 'J';

std::string flags_of(const Member& member, char kind) {
  std::string text = kind + std::string(4, '-');
  for (const Flag& flag : flags) {
    if (flag.holds(member)) text[flag.column] = flag.letter;
  }
  return text;
}

void draw_section(Page& page, std::string_view title) {
  page.line(fmt::format("== {} ==", title), Ink::bold);
}

void draw_pair(Page& page, std::string_view name, std::string_view value, Ink ink = Ink::plain) {
  page.put(fmt::format("  {:<20}", name), Ink::dim).line(value, ink);
}

// For an Outcome or a Part.
template <typename Ended>
void draw_line(Page& page, const Ended& ended, std::string_view its_flags, std::string_view name) {
  page.put(fmt::format("{:<7}", status_label(ended.status)), status_ink(ended.status))
      .put(its_flags, Ink::dim)
      .put("  ")
      .put(name);
  page.put("  " + duration_text(ended.seconds), Ink::dim);
  if (ended.cause != Cause::none)
    page.put(fmt::format("  [{}]", name_of(ended.cause)), status_ink(ended.status));
  page.line(ended.message.empty() ? "" : "  " + ended.message);
}

}  // namespace

void draw_options(Page& page, const Settings& settings, std::span<const Test> tests) {
  draw_section(page, "Options");
  const std::vector<std::string>& ports = board::board_keys.ports.of(settings);
  draw_pair(page, "ports",
            ports.empty() ? "none needed"
                          : fmt::format("{} at {} baud", fmt::join(ports, " "),
                                        board::board_keys.baud.of(settings)));

  draw_pair(page, "timeout",
            fmt::format("{:g}s", core_keys.timeout.is_set(settings) ? core_keys.timeout.of(settings)
                                                                    : board::default_timeout));
  draw_pair(page, "enable-host-expect", board::board_keys.host_expect.of(settings) ? "yes" : "no");
  draw_pair(page, "show-pass-results", board::board_keys.show_pass.of(settings) ? "yes" : "no");
  draw_pair(page, "hide-fail-results", board::board_keys.hide_fail.of(settings) ? "yes" : "no");
  draw_pair(page, "results-dir",
            board::board_keys.results_dir.of(settings).empty()
                ? "none"
                : shown_path(board::board_keys.results_dir.of(settings)));
  draw_pair(page, "test cases", std::to_string(tests.size()));
  std::string_view last;
  for (const Test& test : tests) {
    if (!test.entry || std::exchange(last, test.entry->file) == test.entry->file) continue;
    const auto count = std::ranges::count_if(
        tests, [&](const Test& each) { return each.entry && each.entry->file == last; });
    draw_pair(page, "suite", fmt::format("{}: {}", shown_path(last), count_of(count, "case")));
    if (!test.entry->text.empty()) draw_pair(page, "", test.entry->text);
  }
  page.line();
  page.flush();
}

void draw_legend(Page& page) {
  page.line("Each test has five flags. A dash stands for one that does not hold.");
  const auto row = [&](std::size_t column, char letter, std::string_view meaning) {
    std::string text(5, '.');
    text[column] = letter;
    page.put("  " + text, Ink::bold).put("  ").line(meaning);
  };
  for (const board::Protocol& protocol : board::all_protocols())
    row(0, protocol.flag, protocol.name);
  row(0, job_flag, "a job, whose members follow it");
  for (const Flag& flag : flags) row(flag.column, flag.letter, flag.meaning);
}

EngineReport::EngineReport(Page& page, std::span<const Test> tests, TerminalOptions options)
    : page_(page), tests_(tests), options_(std::move(options)), start_(run_time()) {
  draw_section(page_, "Execution");
}

void EngineReport::on(const Event& event) {
  if (std::holds_alternative<Tick>(event)) page_.flush();
  const auto* finished = std::get_if<TestFinished>(&event);
  if (finished == nullptr) return;
  const Verdict& verdict = finished->verdict;
  draw_execution(tests_[finished->index], verdict);
  if (verdict.outcome.status == Status::fail) {
    failures_[finished->index] = verdict;
  } else {
    draw_details(page_, verdict, false);
  }
}

void EngineReport::draw_execution(const Test& test, const Verdict& verdict) {
  board::Case loaded;
  try {
    loaded = board::load_case(test);
  } catch (const Error&) {
    draw_line(page_, verdict.outcome, flags_of({.test = test}, '-'), test.id.text());
    return;
  }
  const std::vector<Member>& members = loaded.members;
  draw_line(page_, verdict.outcome,
            loaded.is_job ? flags_of({.test = test}, job_flag)
                          : flags_of(members.front(), members.front().protocol->flag),
            test.id.text());
  for (std::size_t i = 0; i < std::min(members.size(), verdict.outcome.parts.size()); ++i) {
    const Part& part = verdict.outcome.parts[i];
    draw_line(page_.put("  "), part, flags_of(members[i], members[i].protocol->flag), part.name);
  }
}

void EngineReport::summarise(std::span<const Outcome> outcomes) {
  page_.line();
  draw_section(page_, "Failed test cases");
  for (const auto& [index, verdict] : failures_) {
    draw_result(page_, tests_[index], verdict, false);
    if (const std::string accept = options_.next.accept(tests_[index], verdict); !accept.empty()) {
      page_.put(detail_indent).put("accept: ", Ink::dim).line(accept);
    }
    page_.line();
  }
  if (failures_.empty()) page_.put_raw("  none\n\n");

  const Tally tally = tally_of(outcomes);
  draw_section(page_, "Statistics");
  draw_pair(page_, "total", std::to_string(tally.total()));
  for (const auto& [status, words] : {std::pair{Status::pass, "passed"},
                                      {Status::fail, "failed"},
                                      {Status::ignored, "ignored"},
                                      {Status::skip, "skipped"},
                                      {Status::known_bug, "known bugs"},
                                      {Status::flaky, "flaky"},
                                      {Status::not_run, "not run"}}) {
    const bool rare =
        status == Status::known_bug || status == Status::flaky || status == Status::not_run;
    if (tally[status] == 0 && rare) continue;
    draw_pair(page_, words, std::to_string(tally[status]),
              tally[status] != 0 ? status_ink(status) : Ink::plain);
  }
  draw_pair(page_, "time", duration_text(run_time() - start_));
  page_.flush();
}

}  // namespace assay::engine
