#include "accept/baseline_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "accept/journal.hpp"
#include "baseline/baseline_file.hpp"
#include "diagnosis/traits.hpp"
#include "suite/project.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

const Texts usual_head{
    "# Known failures. `assay accept --baseline` writes these lines, and keeps your comments.",
    "# Put the word flaky after a test's id if it may also pass."};

bool is_pass(const AttemptSpan& attempt) {
  return attempt.status == Status::pass || attempt.cause == Cause::known_bug_fixed;
}

// For a failure that a baseline gave to an attempt that passed.
bool has_failed_too(const Outcome& outcome) {
  return outcome.status == Status::fail &&
         !std::ranges::all_of(outcome.particulars->attempts, is_pass);
}

class BaselineUpdate {
 public:
  BaselineUpdate(BaselineFile& file, Page& page) : file_(file), page_(page) {}

  // False for a refusal.
  bool take(const Result& result) {
    const Verdict& verdict = result.verdict;
    const Status status = verdict.outcome.status;
    if (status != Status::pass && status != Status::known_bug && status != Status::fail)
      return true;
    // The failure that a baseline gives to a test that passes has no traits.
    if (verdict.traits.empty() &&
        (status != Status::fail || verdict.outcome.cause == Cause::known_bug_fixed)) {
      has_failed_too(verdict.outcome) ? mark_flaky(result.test) : remove(result.test);
    } else if (verdict.traits.empty() || std::ranges::count(verdict.traits, unknown_trait) != 0) {
      page_.put("refused ", Ink::red)
          .line(fmt::format(
              "{}: {}", label(result.test),
              verdict.traits.empty() ? "an earlier assay ran it; run it again" : unknown_trait));
      return false;
    } else {
      record(result);
    }
    return true;
  }

  bool has_changed() const { return added_ + changed_ + removed_ != 0; }
  std::string counts() const {
    return fmt::format("{} added, {} changed, {} removed", added_, changed_, removed_);
  }

 private:
  void mark_flaky(const Test& test) {
    const auto line = file_.lines.find(baseline_key(test));
    if (line != file_.lines.end() && !std::exchange(line->second.flaky, true)) ++changed_;
  }

  void remove(const Test& test) {
    const auto line = file_.lines.find(baseline_key(test));
    if (line == file_.lines.end() || line->second.flaky) return;
    // A comment above it may be about the lines that follow too.
    const Texts above = std::move(line->second.above);
    const auto next = file_.lines.erase(line);
    Texts& heir = next != file_.lines.end() ? next->second.above : file_.foot;
    heir.insert(heir.begin(), above.begin(), above.end());
    ++removed_;
  }

  void record(const Result& result) {
    const Outcome& outcome = result.verdict.outcome;
    const auto [place, is_new] = file_.lines.try_emplace(baseline_key(result.test));
    BaselineLine& line = place->second;
    if (line.flaky && line.traits.empty()) return;
    const bool has_passed = outcome.cause != Cause::known_bug_fixed &&
                            std::ranges::any_of(outcome.particulars->attempts, is_pass);
    if (std::ranges::is_permutation(line.traits, result.verdict.traits) &&
        (line.flaky || !has_passed))
      return;
    line.traits = result.verdict.traits;
    line.flaky = line.flaky || has_passed;
    ++(is_new ? added_ : changed_);
  }

  BaselineFile& file_;
  Page& page_;
  std::size_t added_ = 0;
  std::size_t changed_ = 0;
  std::size_t removed_ = 0;
};

// Such a file may be empty, or all comments, and so read as a baseline.
void require_no_test_file(const LastRun& run, const std::string& place) {
  for (const Result& result : run.results) {
    const auto is_reference = [&](const Recording& each) {
      return file_name(each.reference) == file_name(place) && real_path(each.reference) == place;
    };
    const std::string& source = source_of(result.test);
    if ((file_name(source) == file_name(place) && real_path(source) == place) ||
        std::ranges::any_of(result.verdict.recordings, is_reference))
      throw Error(fmt::format("{} belongs to the test {}, and is no baseline", shown_path(place),
                              label(result.test)));
  }
  if (file_name(place) == "assay.toml") throw Error("assay.toml is no baseline");
}

}  // namespace

bool accept_into_baseline(const LastRun& run, const std::string& path, bool dry_run, Page& page) {
  const std::string place = real_path(absolute_path(path));
  const bool existed = exists(place);
  if (existed && !is_file(place))
    throw Error(fmt::format("{} is no file, and so no baseline", path));
  require_no_test_file(run, place);
  const std::string before = existed ? read_file(place) : "";
  if (before.starts_with("#!")) throw Error(fmt::format("{} is a script, and no baseline", path));
  BaselineFile file = existed ? parse_baseline(before, path) : BaselineFile{.head = usual_head};

  BaselineUpdate update(file, page);
  bool all = true;
  for (const Result* result : run.asked) all = update.take(*result) && all;
  if (existed && !update.has_changed()) {
    page.line(path + " needs no change", Ink::dim);
    return all;
  }
  const FileEdit edit{place, place, std::make_shared<Content>(baseline_text(file))};
  const Test owner{.id = TestId(path),
                   .settings = std::make_shared<Settings>(Settings{.root = project_root()})};
  if (!dry_run) {
    Journal(run.state_folder).commit(owner, {&edit, 1}, [&] {
      if ((exists(place) ? read_file(place) : "") != before)
        throw Error(path + " was edited meanwhile");
    });
  }
  page.put(verb_for(edit, existed, dry_run), Ink::green)
      .line(fmt::format(" {}: {}", path, update.counts()));
  return all;
}

}  // namespace assay
