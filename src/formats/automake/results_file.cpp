#include "formats/automake/results_file.hpp"

#include <fmt/format.h>

#include "match/line_splitter.hpp"
#include "model/text.hpp"

namespace assay::automake {

// make goes by the :test-result: lines, and by how their values start. It shows the global one
// only.
Verdict verdict_in_results(std::string_view text) {
  Checks checks;
  std::uint64_t passed = 0;
  std::uint64_t errors = 0;
  std::string_view global;
  for (std::string_view line : split_lines(text)) {
    line = trim(line);
    if (consume(line, ":global-test-result:")) global = trim(line);
    if (!consume(line, ":test-result:")) continue;
    const auto count = [&](std::string_view word) {
      return trim(line).starts_with(word) ? 1U : 0U;
    };
    ++checks.total;
    passed += count("PASS");
    errors += count("ERROR");
    checks.failed += count("FAIL") + count("ERROR");
    checks.skipped += count("SKIP");
    checks.todo += count("XFAIL");
    checks.todo_passed += count("XPASS");
  }
  const auto share = [&](std::uint64_t count, std::string_view word) {
    return checks.total == 1
               ? fmt::format("its driver says {}", word)
               : fmt::format("its driver says {} for {} of {} checks", word, count, checks.total);
  };
  Verdict verdict = verdict_of(Status::pass);
  if (errors != 0) {
    verdict = failure(Cause::protocol, share(errors, "ERROR"));
    verdict.broke_down = true;
  } else if (checks.failed != 0) {
    verdict = failure(Cause::check, share(checks.failed, "FAIL"));
  } else if (checks.todo_passed != 0) {
    verdict = failure(Cause::known_bug_fixed, share(checks.todo_passed, "XPASS"));
  } else if (checks.total == 0 && (global == "FAIL" || global == "ERROR" || global == "XPASS")) {
    verdict = failure(Cause::check, fmt::format("its driver says {}", global));
  } else if (checks.todo != 0) {
    verdict = verdict_of(Status::known_bug, "known bug: " + share(checks.todo, "XFAIL"));
  } else if (passed == 0) {
    verdict = verdict_of(Status::skip, checks.skipped != 0 ? share(checks.skipped, "SKIP")
                                                           : "its driver gives no result");
  }
  verdict.outcome.checks = checks;
  return verdict;
}

CheckDifference failures_in_log(const Content& log) {
  constexpr std::size_t most_kept = 100;
  CheckDifference failed;
  LineSplitter lines(kibibyte);
  log.copy_to([&](std::string_view bytes) {
    lines.feed(bytes, [&](std::string_view line) {
      const std::string_view word = line.substr(0, line.find_first_of(": "));
      // tap-driver.sh writes "FAIL: TEST 2 - NAME", and test-driver "FAIL TEST (exit status: 1)".
      const bool is_result =
          line.substr(word.size()).starts_with(": ") || contains(line, " (exit status: ");
      if (!is_result || (word != "FAIL" && word != "XPASS" && word != "ERROR")) return;
      if (failed.checks.size() == most_kept) return failed.omit(line);
      failed.checks.push_back({0, std::string(trim(line))});
    });
  });
  return failed;
}

}  // namespace assay::automake
