#include "flaky/finding_view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::size_t most_labels = 4;
constexpr std::size_t most_shared_files = 5;

std::string company_text(std::span<const Test> tests, const Trial& trial) {
  if (trial.others.empty()) return "alone";
  Texts labels;
  for (const std::size_t other : trial.others) labels.push_back(label(tests[other]));
  const char* word = trial.company == Trial::Company::before ? "after" : "beside";
  if (labels.size() <= most_labels) return fmt::format("{} {}", word, fmt::join(labels, ", "));
  return fmt::format("{} {} tests, from {} to {}", word, labels.size(), labels.front(),
                     labels.back());
}

std::string times_text(const TrialCount& count) {
  return fmt::format("{} of {}", count.failed, count_of(count.tries, "time"));
}

std::string verdict_text(std::span<const Test> tests, const FlakyFinding& finding) {
  const std::string alone = times_text(finding.alone);
  const std::string together = fmt::format("{} {}", times_text(finding.together),
                                           company_text(tests, finding.together.trial));
  switch (finding.kind) {
    case FlakyFinding::Kind::nothing:
      return "never failed, so nothing was found; --repeat makes more trials";
    case FlakyFinding::Kind::itself:
      return fmt::format("failed {} alone, so it needs no other test to fail", alone);
    case FlakyFinding::Kind::always:
      return fmt::format("failed {} alone: it is broken, or meets what an earlier run has left",
                         alone);
    case FlakyFinding::Kind::lasting:
      return fmt::format(
          "failed {} alone at first, then failed {}, and has failed alone ever since", alone,
          company_text(tests, finding.together.trial));
    case FlakyFinding::Kind::unconfirmed:
      return fmt::format(
          "failed once, and then {}, and {} alone; that is too little to blame any test, so "
          "nothing was found",
          together, alone);
    case FlakyFinding::Kind::others: break;
  }
  return fmt::format("failed {}, and {} alone", together, alone);
}

std::vector<SharedFile> telling_files(const FlakyFinding& finding) {
  const bool by_leftovers =
      finding.kind == FlakyFinding::Kind::always || finding.kind == FlakyFinding::Kind::lasting;
  std::vector<SharedFile> files = finding.shared;
  std::erase_if(files, [&](const SharedFile& file) {
    if (by_leftovers) return !file.other_writes || !file.test_reads || !file.path.starts_with('/');
    return finding.kind != FlakyFinding::Kind::others ||
           std::ranges::count(finding.together.trial.others, file.other) == 0;
  });
  files.resize(std::min(files.size(), most_shared_files));
  return files;
}

}  // namespace

void draw_count(Page& page, std::span<const Test> tests, const TrialCount& count) {
  page.put(fmt::format("{:>2} of {:>2} failed  ", count.failed, count.tries),
           count.failed == 0 ? Ink::dim : Ink::red);
  const bool was_apart = count.trial.company == Trial::Company::beside && !count.has_overlapped;
  page.line(company_text(tests, count.trial) + (was_apart ? ", but they never overlapped" : ""));
  page.flush();
}

void draw_finding(Page& page, std::span<const Test> tests, std::size_t subject,
                  const FlakyFinding& finding) {
  const std::string own = label(tests[subject]);
  page.line();
  page.line(fmt::format("{} {}", own, verdict_text(tests, finding)), Ink::bold);
  const std::vector<SharedFile> files = telling_files(finding);
  for (const SharedFile& file : files) {
    page.line(fmt::format("shared file: {}, which {} {} and {} {}", shown_path(file.path),
                          label(tests[file.other]), file.other_writes ? "writes" : "reads", own,
                          file.test_reads ? "reads" : "writes"));
  }
  const Trial& trial = finding.together.trial;
  if (finding.kind != FlakyFinding::Kind::others) {
    if (!files.empty())
      page.line(
          "that may be the cause; put it back as it was, and see whether the test passes alone",
          Ink::dim);
    return;
  }
  if (trial.others.size() > 1) page.line("neither half of those tests made it fail", Ink::dim);
  if (files.empty())
    page.line("no file was seen that one of them writes and the other uses", Ink::dim);
  if (trial.company == Trial::Company::beside)
    page.put("to keep them apart, give each the setting: ", Ink::dim)
        .line(locks_line(tests[subject], files.empty() ? own : files.front().path));
}

}  // namespace assay
