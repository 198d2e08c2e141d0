#include "formats/acceptance.hpp"

#include <fmt/format.h>

#include "formats/judge.hpp"
#include "match/line_reader.hpp"
#include "match/record.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// A variant must not touch the file that the others share, so it hides that with an empty one.
Acceptance forget_known_bug(const References& files) {
  const std::string shared = files.reference + ".diff";
  if (files.known_bug != files.own_known_bug ||
      (!equal_nocase(shared, files.own_known_bug) && exists(shared))) {
    return {.changes = {{files.own_known_bug, [](const Sink& /*sink*/) {}}}};
  }
  return {.changes = {{files.own_known_bug}}};
}

Acceptance as_reference(const References& files, const Recording& recording,
                        const MatchRules& rules) {
  const auto write = [old_path = files.reference, recording, rules](const Sink& sink) {
    const auto old = Content::if_present(old_path);
    write_reference(output_of(recording), old ? &*old : nullptr, rules, sink);
  };
  Acceptance plan{.changes = {{files.own_reference, write}}};
  // It describes a way to differ from the old reference, and would not apply to the new one.
  if (exists(files.own_known_bug)) plan.changes.push_back({files.own_known_bug});
  return plan;
}

Acceptance as_known_bug(const References& files, const Recording& recording,
                        const Expectation& expectation) {
  const auto reference = [path = files.reference, implied = expectation.implied] {
    return exists(path) || implied.empty() ? Content::of_file(path) : Content(implied);
  };
  for (const Content& text : {reference(), output_of(recording)}) {
    if (text.size() > largest_patched_text || is_binary(text)) {
      throw Error(
          fmt::format("a known bug can be recorded only for text of up to {}, in lines of up to {}",
                      size_text(largest_patched_text), size_text(longest_line)));
    }
  }
  const auto write = [reference, files, recording, rules = expectation.rules](const Sink& sink) {
    write_patch(reference(), file_name(files.reference), output_of(recording), rules, sink);
  };
  return {.changes = {{files.own_known_bug, write}}, .status = Status::known_bug};
}

}  // namespace

Acceptance plan_acceptance(const Test& test, const Expectation& expectation,
                           const Recording& recording, AcceptAs as) {
  const Content output = output_of(recording);
  const auto [now, files] = judge(test, Pinned(expectation), {output, recording.output});
  if (now.outcome.status != Status::fail) return {.status = now.outcome.status};
  if (now.outcome.cause == Cause::known_bug_fixed) return forget_known_bug(files);
  if (files.own_reference != recording.reference) {
    throw Error(fmt::format("{} is new since the run; run the test again",
                            shown_path(files.own_reference)));
  }
  return as == AcceptAs::reference ? as_reference(files, recording, expectation.rules)
                                   : as_known_bug(files, recording, expectation);
}

}  // namespace assay
