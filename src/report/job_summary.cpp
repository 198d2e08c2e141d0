#include "report/job_summary.hpp"

#include <fmt/format.h>

#include "report/group_view.hpp"
#include "report/result_view.hpp"
#include "report/summary_view.hpp"
#include "sys/file.hpp"

namespace assay {
namespace {

constexpr std::uint64_t largest_summary = mebibyte;  // GitHub drops all of a larger one
constexpr std::size_t longest_summary_entry = 8 * kibibyte;
constexpr std::size_t room_for_last_line = 100;

// An indented code block, since no text can end one early as it could a fenced one.
std::string summary_entry(const Test& test, const Verdict& verdict, GroupFolder& groups) {
  Page page;
  if (!groups.draws_briefly(page, test, verdict)) draw_result(page, test, verdict, false);
  const std::string text = clip(trim_right(page.pending()), longest_summary_entry);
  return fmt::format("\n---\n\n    {}\n", replace_all(text, "\n", "\n    "));
}

std::string job_summary(const RunResults& run, std::uint64_t used) {
  const Tally tally = tally_of(run.outcomes);
  std::string text = fmt::format("\n### assay: {}\n", totals_text(tally, run.info.unaffected));
  std::size_t left_out = 0;
  GroupFolder groups;
  for (const Status status : {Status::fail, Status::flaky}) {
    for (std::size_t i = 0; i < run.tests.size(); ++i) {
      if (run.outcomes[i].status != status) continue;
      const std::string entry =
          left_out == 0 ? summary_entry(run.tests[i], run.verdict(i), groups) : "";
      if (left_out == 0 &&
          used + text.size() + entry.size() + room_for_last_line <= largest_summary) {
        text += entry;
      } else {
        ++left_out;
      }
    }
  }
  if (left_out != 0)
    text += fmt::format("\nAnd {}: see the log.\n", count_of(left_out, "more test"));
  return text;
}

}  // namespace

void append_job_summary(const std::string& path, const RunResults& run) try {
  const std::uint64_t used = size_of(exists(path) ? open_to_read(path) : create_file(path));
  const std::string text = job_summary(run, used);
  if (used + text.size() > largest_summary)
    throw Error(fmt::format("it is at GitHub's limit of {}", size_text(largest_summary)));
  append_to_file(path, text);
} catch (const Error& error) {
  warn(fmt::format("the job summary lacks this run: {}", error.what()));
}

}  // namespace assay
