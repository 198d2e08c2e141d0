#include "formats/micropython/judging.hpp"

#include <fmt/format.h>

#include "boards/unittest.hpp"
#include "formats/judge.hpp"
#include "formats/launch.hpp"
#include "formats/micropython/patterns.hpp"
#include "match/regex_lines.hpp"
#include "settings/core_keys.hpp"
#include "sys/file.hpp"

namespace assay::micropython {

Expectation expectation_of(const Test& test) {
  const std::string for_emitter = test.path + ".bytecode.exp";
  const std::string path = exists(for_emitter) ? for_emitter : with_extension(test.path, "exp");
  Expectation expectation{"output", {path}, variant_file(test, path), match_rules(test)};
  expectation.rules.regex = false;  // its patterns are not assay's
  return expectation;
}

Oracle::Oracle(const Test& test, const Attempt& attempt, const TreePlace& place)
    : test_(test),
      attempt_(attempt),
      is_for_command_line_(is_for_command_line(place)),
      has_patterns_(
          core_keys.regex.of(test, is_for_command_line_ || place.tables->has_patterns(place.name))),
      pinned_(expectation_of(test)),
      reference_(pinned_.content_of(pinned_.candidates().front().reference)) {}

std::string Oracle::reference_text() const {
  const std::uint64_t size = std::min(reference_->size(), 2 * board::largest_board_output);
  return replace_all(without_bom(reference_->read(0, size)), "\r\n", "\n");
}

bool Oracle::expects_failure(const std::string& output) const {
  return reference_ != nullptr && pinned_.changed_file().empty() &&
         reference_text() == (is_for_command_line_ ? "" : output) + "CRASH";
}

Verdict Oracle::judge(const std::string& output,
                      const std::function<ScriptRun()>& in_cpython) const {
  const std::string copy = attempt_.stem + ".out";
  if (std::optional<Verdict> failed = board::failed_unittest(output)) return std::move(*failed);
  if (reference_ != nullptr) {
    const std::string name = project_path(test_, pinned_.candidates().front().reference);
    const Content actual(has_patterns_ ? with_matches_replaced(output, reference_text(), name)
                                       : output);
    Verdict verdict = judge_file(test_, pinned_, actual, copy);
    if (verdict.outcome.status == Status::fail &&
        (has_patterns_ || contains("\n" + reference_text(), fmt::format("\n{}\n", any_lines_mark))))
      verdict.unacceptable =
          "its reference holds MicroPython's patterns, which assay does not write";
    return verdict;
  }

  const ScriptRun truth = in_cpython();
  if (const auto& problem = truth.abnormal ? truth.abnormal : truth.raised) {
    if (problem->outcome.status == Status::not_run) return *problem;
    return failure(Cause::setup,
                   fmt::format("there is no {}, and CPython gave no expected output: {}",
                               short_name(test_, pinned_.expectation.references.front()),
                               problem->outcome.message));
  }
  const Content actual(output);
  return judge_against(Content(truth.output), "CPython's", pinned_.expectation.rules,
                       {actual, copy, attempt_.stem + ".diff"});
}

}  // namespace assay::micropython
