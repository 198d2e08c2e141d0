#include "diagnosis/kernel_reports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <set>
#include "diagnosis/witness.hpp"
#include "match/regex.hpp"

namespace assay {
namespace {

constexpr std::size_t most_kernel_reports = 1000;
constexpr std::size_t most_shown_traces = 3;
constexpr std::size_t longest_trace = 60;

// The bits of /proc/sys/kernel/tainted.
constexpr std::string_view taint_letters = "PFSRMBUDAWCIOELKXTNJ";
constexpr auto taint_meanings =
    std::to_array<std::string_view>({"a proprietary module was loaded",
                                     "a module was loaded by force",
                                     "the system is out of its specification",
                                     "a module was unloaded by force",
                                     "a machine check occurred",
                                     "a page was bad",
                                     "a program asked for it",
                                     "the kernel had an oops",
                                     "an ACPI table was overridden",
                                     "the kernel warned",
                                     "a staging driver was loaded",
                                     "a firmware bug was worked around",
                                     "an out-of-tree module was loaded",
                                     "an unsigned module was loaded",
                                     "a soft lockup occurred",
                                     "the kernel was patched live",
                                     "the distribution's own taint",
                                     "its structures are randomised",
                                     "a test ran in the kernel",
                                     "a debug operation of fwctl was used"});

Regex line_pattern(std::string_view text) { return Regex(text, Regex::Unit::byte); }

std::string without_time(std::string_view line) {
  static const Regex stamps = line_pattern(R"(^(?:<\d+>)?(?:\[ *[\d.]+\](?:\[ *[TC]\d+\])? ?)?)");
  return stamps.replace_all(trim_right(line), "");
}

bool starts_report(std::string_view line) {
  static const Regex start = line_pattern(
      R"(^(?:WARNING: |BUG: |BUG \S+ \(.*\): |kernel BUG at |UBSAN: |Unable to handle kernel |Kernel panic - |)"
      R"(INFO: (?:task .* (?:blocked|can.?(?:no)?t die) for more than|trying to register non-static key|possible )|)"
      R"(irq \d+: nobody cared|kmemleak: \d+ new suspected|unregister_netdevice: waiting for ))"
      R"(|BUG: soft lockup|detected hard LOCKUP|INFO: rcu_\w+ (?:self-)?detected (?:expedited )?stall)");
  return line == lost_messages || start.found_in(line);
}

// It may be the first line of an oops, or follow that.
bool tells_of_oops(std::string_view line) {
  static const Regex oops =
      line_pattern(R"(^Oops\b|^Internal error: |^[\w ,-]+: [0-9a-f]{4} \[#\d+\])");
  return oops.found_in(line);
}

bool ends_report(std::string_view line) {
  return line.starts_with("---[ end ") || line.starts_with("==========");
}

bool is_clutter(std::string_view line) {
  static const Regex clutter = line_pattern(
      R"(^ *(?:\? |</?(?:TASK|IRQ|NMI)>|$)|^(?:R[A-Z\d]{2}|FS|CS|CR\d|DR\d|PKRU|Code|Hardware name|Modules linked in):(?! 0010:)|)"
      R"(^(?:x\d+ *|sp |pstate): |^PGD )");
  return clutter.found_in(line);
}

std::string steady(std::string_view line) {
  static const Regex passing = line_pattern(
      R"(CPU: \d+ PID: \d+ |\+0x[0-9a-f]+/0x[0-9a-f]+|CPU#\d+ | for (?:more than )?\d+ ?s(?:econds)?\b|)"
      R"(,? (?:for )?address:? (?:0x)?[0-9a-f]{8,}|(?<=\S):\d+(?=\]| blocked)|,? CPU#\d+: \S+$| \[#\d+\].*)");
  return clip(passing.replace_all(line, ""), 200);
}

void add_taints(std::uint64_t taints, std::vector<KernelReport>& reports) {
  const std::string_view explained = reports.empty() ? "N" : "NBDWL";
  for (std::size_t bit = 0; taints != 0; ++bit, taints >>= 1U) {
    const bool is_known = bit < taint_letters.size();
    if ((taints & 1U) == 0 || (is_known && contains(explained, taint_letters[bit]))) continue;
    const std::string line =
        is_known ? fmt::format("tainted: {} ({})", taint_letters[bit], taint_meanings.at(bit))
                 : fmt::format("tainted: bit {}", bit);
    reports.push_back({line, {line}});
  }
}

}  // namespace

std::vector<KernelReport> kernel_reports_in(const KernelNews& news) {
  std::vector<KernelReport> reports;
  std::optional<Texts> lead;  // the lines since "cut here", which are a warning's own words
  bool is_open = false;
  bool has_place = false;
  for (const std::string_view raw : split_lines(news.messages)) {
    const std::string line = without_time(raw);
    const bool goes_on = is_open && !has_place &&
                         (reports.back().headline.starts_with("BUG: ") ||
                          reports.back().headline.starts_with("kernel BUG") ||
                          reports.back().headline.starts_with("Unable"));
    if (contains(line, "[ cut here ]")) {
      lead.emplace();
      is_open = false;
    } else if (starts_report(line) || (tells_of_oops(line) && !goes_on)) {
      if (reports.size() == most_kernel_reports) {
        reports.push_back({"too many reports to read"});
        break;
      }
      Texts titles = std::exchange(lead, std::nullopt).value_or(Texts());
      reports.push_back({steady(line), titles, titles});
      reports.back().titles.push_back(line);
      is_open = true;
      has_place = false;
    } else if (lead && lead->size() < 5) {
      lead->push_back(line);
    } else if (ends_report(line)) {
      is_open = false;
    } else if (is_open && !is_clutter(line) && reports.back().trace.size() < longest_trace) {
      reports.back().trace.push_back(line);
      if ((line.starts_with("RIP: ") || line.starts_with("pc : ")) &&
          !std::exchange(has_place, true))
        reports.back().titles.push_back(line);
    }
  }
  add_taints(news.taints, reports);
  return reports;
}

std::string without_clutter(std::string_view messages) {
  std::string text;
  for (const std::string_view line : split_lines(messages)) {
    if (!is_clutter(without_time(line))) text += line;
  }
  return text;
}

std::vector<KernelReport> unexcused(std::vector<KernelReport> reports, const Texts& patterns) {
  if (reports.empty()) return reports;
  for (const std::string& pattern : patterns) {
    const Regex regex(pattern);
    std::erase_if(reports, [&](const KernelReport& report) {
      return !report.titles.empty() &&
             (regex.found_in(report.headline) ||
              std::ranges::any_of(report.titles,
                                  [&](const std::string& line) { return regex.found_in(line); }));
    });
  }
  return reports;
}

void fail_in_kernel(Verdict& verdict, const std::string& message) {
  Outcome& outcome = verdict.outcome;
  const bool has_own = outcome.status == Status::fail && !outcome.message.empty();
  outcome.message = has_own ? fmt::format("{}; {}", message, outcome.message) : message;
  outcome.status = Status::fail;
  outcome.cause = Cause::kernel;
  verdict.broke_down = true;
  verdict.spoils_retries = true;  // a race that is seen once is there
  verdict.unacceptable = "the kernel had a fault while it ran";
}

void add_kernel_reports(Verdict& verdict, const std::vector<KernelReport>& reports) {
  if (reports.empty() || verdict.outcome.status == Status::not_run) return;
  CheckDifference traces;
  std::set<std::string_view> seen;
  for (const KernelReport& report : reports) {
    if (!seen.insert(report.headline).second) continue;
    if (traces.checks.size() < most_shown_traces) {
      traces.checks.push_back({0, report.headline, report.trace});
    } else {
      traces.omit(report.headline);
    }
  }
  add_evidence(verdict, {std::move(traces)});
  fail_in_kernel(verdict, "kernel: " + reports.front().headline);
  const auto is_of_loading = [](const KernelReport& each) {
    return each.headline.starts_with("tainted: O") || each.headline.starts_with("tainted: E");
  };
  if (std::ranges::all_of(reports, is_of_loading))
    verdict.notes.emplace_back(
        "if the test is meant to load that module, set kernel-allow = 'tainted: [OE]'");
}

}  // namespace assay
