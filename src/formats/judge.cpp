#include "formats/judge.hpp"

#include <fmt/format.h>

#include <deque>

#include "diagnosis/traits.hpp"
#include "formats/launch.hpp"
#include "match/line_reader.hpp"
#include "match/matcher.hpp"
#include "match/patch.hpp"
#include "match/record.hpp"
#include "match/sound.hpp"
#include "sys/parallel.hpp"
#include "sys/path.hpp"
#include "sys/spool.hpp"

namespace assay {
namespace {

Verdict matched(Status status, std::string message, Comparison comparison) {
  Verdict verdict = verdict_of(status, std::move(message));
  verdict.notes = std::move(comparison.notes);
  return verdict;
}

Verdict mismatched(std::string message, Explanation explanation) {
  if (!explanation.summary.empty()) message += ": " + explanation.summary;
  Verdict verdict = failure(Cause::mismatch, std::move(message));
  verdict.differences = std::move(explanation.differences);
  verdict.traits = {output_trait(explanation.identity)};
  return verdict;
}

// The output against one reference and its known bug.
class Trial {
 public:
  Trial(const Test& test, const Pinned& references, const References& files, const Output& output)
      : test_(test),
        expectation_(references.expectation),
        files_(files),
        output_(output),
        implied_(expectation_.implied),
        reference_(references.content_of(files.reference)),
        absent_(reference_ == nullptr),
        audio_(has_audio_extension(files.reference)) {
    if (absent_ && (audio_ || expectation_.implied.empty())) return;
    if (absent_) reference_ = &implied_;
    if (const Content* patch = references.content_of(files.known_bug)) apply_known_bug(*patch);
    if (!misfit_) comparison_ = compare(sides(buggy_ ? *buggy_ : *reference_), expectation_.rules);
  }

  // Why its known bug does not apply.
  const std::optional<Error>& misfit() const { return misfit_; }
  bool matches() const { return comparison_.matches; }
  bool passes() const { return matches() && !buggy_; }
  const References& files() const { return files_; }

  // `distance` says how far from passing it is.
  Verdict verdict(std::uint64_t& distance, std::string diff_file) const {
    distance = 0;
    if (passes()) return matched(Status::pass, "", comparison_);
    const std::string bug_name = short_name(test_, files_.known_bug);
    if (matches()) return as_known_bug(bug_name);
    if (reference_ == nullptr) return without_reference();
    if ((buggy_ || misfit_) && compare(sides(*reference_), expectation_.rules).matches) {
      return failure(Cause::known_bug_fixed,
                     fmt::format("the known bug is fixed: {} is no longer needed", bug_name));
    }

    if (misfit_) {
      distance = UINT64_MAX;
      return setup_failure(*misfit_);
    }
    Sides shown = sides(buggy_ ? *buggy_ : *reference_);
    shown.diff_file = std::move(diff_file);
    std::string message =
        fmt::format("{} differs from {}", expectation_.output, shown.expected_name);
    if (buggy_) {
      message += fmt::format(" in more than the known bug, {}", bug_name);
      shown.expected_name += " with the known bug";
    } else if (absent_) {
      message = fmt::format(R"(no reference: {} does not exist, and the output is not "{}")",
                            shown.expected_name, chomp(expectation_.implied));
      shown.expected_name = "implied";
    }
    Explanation explanation = explain(shown, comparison_, expectation_.rules);
    distance = explanation.distance;
    // To accept it would also take in the known bug, which its changed lines do not show.
    for (Difference& difference : explanation.differences) {
      if (auto* text = std::get_if<TextDifference>(&difference); text != nullptr && buggy_)
        text->changes.clear();
    }
    return mismatched(std::move(message), std::move(explanation));
  }

 private:
  Sides sides(const Content& expected) const {
    return {expected, output_.content, short_name(test_, files_.reference), expectation_.output,
            "",       audio_};
  }

  Verdict as_known_bug(const std::string& bug_name) const {
    Verdict verdict = matched(Status::known_bug, "known bug, as in " + bug_name, comparison_);
    const Sides plain = sides(*reference_);
    if (const Comparison bug = compare(plain, expectation_.rules); !bug.matches)
      verdict.differences = explain(plain, bug, expectation_.rules).differences;
    return verdict;
  }

  // An empty file is no known bug.
  void apply_known_bug(const Content& text) {
    const std::string name = project_path(test_, files_.known_bug);
    if (text.size() > 2 * largest_patched_text ||
        (text.size() != 0 && reference_->size() > largest_patched_text)) {
      throw Error(fmt::format("{}: a known bug needs a reference within the limit of {}", name,
                              size_text(largest_patched_text)));
    }
    const Patch patch = parse_patch(text.read(0, text.size()), name);
    if (patch.hunks.empty()) return;
    try {
      buggy_.emplace(apply_patch(patch, reference_->read(0, reference_->size()),
                                 short_name(test_, files_.reference), expectation_.rules));
    } catch (const Error& error) {
      misfit_ = error;
    }
  }

  Verdict without_reference() const {
    Verdict verdict = failure(Cause::setup, fmt::format("no reference: {} does not exist",
                                                        short_name(test_, files_.reference)));
    if (output_.content.size() != 0 && !is_binary(output_.content)) {
      verdict.differences.emplace_back(
          excerpt_of(expectation_.output, output_.content, output_.path));
    }
    return verdict;
  }

  const Test& test_;
  const Expectation& expectation_;
  const References& files_;
  const Output& output_;
  Content implied_;
  const Content* reference_;
  bool absent_;
  bool audio_;
  std::optional<Content> buggy_;  // the reference with the known bug in it
  std::optional<Error> misfit_;
  Comparison comparison_;
};

// A variant's known bug lies over all of its references, and need apply to only one.
void require_known_bugs_to_apply(const std::deque<Trial>& trials) {
  for (const Trial& trial : trials) {
    const auto fits = [&](const Trial& other) {
      return !other.misfit() && other.files().known_bug == trial.files().known_bug;
    };
    if (trial.misfit() && std::ranges::none_of(trials, fits)) throw Error(*trial.misfit());
  }
}

Judgement best_judgement(const Test& test, const Pinned& references, const Output& output) {
  std::deque<Trial> trials;
  const References* current = nullptr;
  try {
    for (const References& files : references.candidates()) {
      current = &files;
      if (trials.emplace_back(test, references, files, output).passes()) break;
    }
    require_known_bugs_to_apply(trials);
    const Trial* best = &trials.back();
    std::uint64_t distance = 0;
    if (!best->passes() && trials.size() > 1) {
      std::uint64_t least = UINT64_MAX;
      best = &trials.front();
      for (const Trial& trial : trials) {
        current = &trial.files();
        trial.verdict(distance, "");
        if (trial.matches() || (distance < least && !best->matches()))
          std::tie(best, least) = std::pair(&trial, distance);
      }
    }
    current = &best->files();
    return {best->verdict(distance, output.diff_file), *current};
  } catch (const DamagedAudio& damage) {
    return {setup_failure(damage), *current};  // `accept` can mend that
  }
}

}  // namespace

std::optional<Verdict> changed_reference(const Test& test, const Pinned& references,
                                         const std::string& copy) {
  const std::string path = references.changed_file();
  if (path.empty()) return std::nullopt;
  Verdict verdict = failure(Cause::setup, fmt::format("the reference {} changed while the test ran",
                                                      short_name(test, path)));
  verdict.spoils_retries = true;
  if (const Content* old = references.copy_of(path); old != nullptr && !copy.empty()) {
    old->save_as(copy);
    verdict.notes.push_back("what it held before is in " + shown_path(copy));
  }
  return verdict;
}

Judgement judge(const Test& test, const Pinned& references, const Output& output) {
  const Expectation& expectation = references.expectation;
  const std::span<const References> candidates = references.candidates();
  const std::string copy = output.diff_file.empty() ? "" : output.path + ".reference";
  if (auto changed = changed_reference(test, references, copy)) return {std::move(*changed)};
  if (!output.loss.empty()) return {failure(Cause::setup, output.loss)};

  Judgement judgement = best_judgement(test, references, output);
  Verdict& verdict = judgement.verdict;
  const References& files = judgement.files;
  Recording& recording =
      verdict.recordings.emplace_back(Recording{expectation.output, files.own_reference});
  if (verdict.outcome.status != Status::fail) return judgement;
  if (candidates.size() > 1)
    verdict.notes.push_back(fmt::format("that is the closest of {} references", candidates.size()));
  recording.output = output.path;
  recording.output_size = output.content.size();
  auto fingerprint =
      aside_if_large(output.content.size(), [&] { return fingerprint_of(output.content); });
  for (const std::string& path :
       {files.reference, files.known_bug, files.own_reference, files.own_known_bug}) {
    const auto [entry, fresh] = recording.fingerprints.try_emplace(path);
    const Content* content = references.content_of(path);
    if (fresh && content != nullptr) entry->second = fingerprint_of(*content);
  }
  recording.output_fingerprint = fingerprint.get();
  if (has_audio_extension(files.reference) || starts_as_audio(output.content)) {
    verdict.unacceptable = damage_in(output.content, expectation.output);
  }
  return judgement;
}

Verdict judge_file(const Test& test, const Pinned& references, const Content& content,
                   const std::string& copy) {
  Verdict verdict = judge(test, references, {content, copy, copy + ".diff"}).verdict;
  if (verdict.outcome.status == Status::fail) content.save_as(copy);
  return verdict;
}

Verdict judge_against(const Content& expected, const std::string& name, const MatchRules& rules,
                      const Output& output) {
  const Sides sides{expected, output.content, name, "output", output.diff_file};
  Comparison comparison = compare(sides, rules);
  if (comparison.matches) return matched(Status::pass, "", std::move(comparison));
  Verdict verdict = mismatched("output differs from " + name, explain(sides, comparison, rules));
  verdict.unacceptable = fmt::format("its expected value comes from {}, not from a file", name);
  return verdict;
}

// What a shell says of a crash, and ASan's report, differ each time.
void note_unjudged_output(Verdict& verdict, const MatchRules& rules, const Content& output) {
  if (verdict.outcome.cause == Cause::exit_code && !verdict.broke_down)
    verdict.traits.push_back(output_trait(identity_of(output, rules, "==ERROR: ")));
}

void note_unjudged_output(Verdict& verdict, const Test& test, std::string_view output) {
  note_unjudged_output(verdict, match_rules(test),
                       Content(replace_all(output, test.settings->root + "/", "")));
}

}  // namespace assay
