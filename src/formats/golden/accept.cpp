#include "formats/golden/accept.hpp"

#include <fmt/core.h>

#include "formats/golden/judge.hpp"
#include "formats/golden/references.hpp"
#include "match/line_reader.hpp"
#include "match/record.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::golden {
namespace {

Content reference_or_implied(const std::string& path) {
  auto reference = Content::if_present(path);
  return reference ? std::move(*reference) : Content(std::string(implied_reference));
}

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
                        const TextRules& rules) {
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
                        const TextRules& rules) {
  for (const Content& text : {reference_or_implied(files.reference), output_of(recording)}) {
    if (text.size() > largest_patched_text || is_binary(text)) {
      throw Error(fmt::format("a known bug can be recorded only for text of up to {}",
                              size_text(largest_patched_text)));
    }
  }
  const auto write = [reference = files.reference, recording, rules](const Sink& sink) {
    write_patch(reference_or_implied(reference), file_name(reference), output_of(recording), rules,
                sink);
  };
  return {.changes = {{files.own_known_bug, write}}, .status = Status::known_bug};
}

}  // namespace

Acceptance plan_acceptance(const Result& result, AcceptAs as) {
  const Test& test = result.test;
  const Recording& recording = *result.verdict.recording;
  const Content output = output_of(recording);
  const Outcome now = judge(test, output, recording.output, "").outcome;
  if (now.status != Status::fail) return {.status = now.status};

  const References files = references_of(test);
  if (now.cause == Cause::known_bug_fixed) return forget_known_bug(files);
  if (files.own_reference == test.path) throw Error("its reference is the test itself");
  Acceptance plan = as == AcceptAs::reference ? as_reference(files, recording, test.settings->text)
                                              : as_known_bug(files, recording, test.settings->text);
  if (output.size() == 0) {
    plan.warnings.emplace_back("the output is empty: a test that dies early would match it too");
  }
  return plan;
}

}  // namespace assay::golden
