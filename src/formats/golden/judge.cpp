#include "formats/golden/judge.hpp"

#include <fmt/core.h>

#include "formats/golden/references.hpp"
#include "formats/launch.hpp"
#include "match/explain.hpp"
#include "match/patch.hpp"
#include "match/record.hpp"
#include "sys/file.hpp"

namespace assay::golden {
namespace {

// The reference with the known bug in it; nothing if there is no such file, or it is empty.
std::optional<Content> buggy_reference(const Test& test, const References& files,
                                       const Content& reference) {
  const auto text = Content::if_present(files.known_bug);
  if (!text) return std::nullopt;
  const std::string name = project_path(test, files.known_bug);
  if (text->size() > 2 * largest_patched_text ||
      (text->size() != 0 && reference.size() > largest_patched_text)) {
    throw Error(fmt::format("{}: a known bug needs a reference within the limit of {}", name,
                            size_text(largest_patched_text)));
  }
  const Patch patch = parse_patch(text->read(0, text->size()), name);
  if (patch.hunks.empty()) return std::nullopt;
  return Content(apply_patch(patch, reference.read(0, reference.size()),
                             short_name(test, files.reference), test.settings->text));
}

Verdict matched(Status status, std::string message, Comparison comparison) {
  Verdict verdict = verdict_of(status, std::move(message));
  verdict.notes = std::move(comparison.notes);
  return verdict;
}

Verdict compare_with_references(const Test& test, const References& files, const Content& output,
                                const std::string& diff_path) {
  const TextRules& rules = test.settings->text;
  std::optional<Content> reference = Content::if_present(files.reference);
  const bool implied = !reference;
  if (implied) reference.emplace(std::string(implied_reference));
  const std::optional<Content> buggy = buggy_reference(test, files, *reference);
  const Content& expected = buggy ? *buggy : *reference;
  Comparison comparison = compare(expected, output, rules);
  if (comparison.matches && !buggy) return matched(Status::pass, "", std::move(comparison));

  const std::string bug_name = short_name(test, files.known_bug);
  if (comparison.matches) {
    return matched(Status::known_bug, "known bug, as in " + bug_name, std::move(comparison));
  }
  const std::string name = short_name(test, files.reference);
  Verdict verdict = failure(Cause::mismatch, "output differs from " + name);
  Mismatch mismatch{expected, output, name, "output", diff_path};
  if (buggy && compare(*reference, output, rules).matches) {
    return failure(Cause::known_bug_fixed,
                   fmt::format("the known bug is fixed: {} is no longer needed", bug_name));
  }
  if (buggy) {
    verdict.outcome.message += fmt::format(" in more than the known bug, {}", bug_name);
    mismatch.expected_name = fmt::format("{} with the known bug", name);
  } else if (implied) {
    verdict.outcome.message =
        fmt::format(R"(no reference: {} does not exist, and the output is not "Test Ok")", name);
    mismatch.expected_name = "implied";
  }
  verdict.differences.push_back(explain(mismatch, comparison, rules));
  return verdict;
}

}  // namespace

Verdict judge(const Test& test, const Content& output, const std::string& output_path,
              const std::string& diff_path) {
  const References files = references_of(test);
  Verdict verdict = compare_with_references(test, files, output, diff_path);
  Recording& recording = verdict.recording.emplace(Recording{.reference = files.own_reference});
  if (verdict.outcome.status != Status::fail) return verdict;
  recording.output = output_path;
  recording.output_size = output.size();
  for (const std::string& path :
       {files.reference, files.known_bug, files.own_reference, files.own_known_bug}) {
    const auto [entry, fresh] = recording.fingerprints.try_emplace(path);
    if (fresh) entry->second = fingerprint_of_file(path);
  }
  return verdict;
}

}  // namespace assay::golden
