// What a MicroPython test must print, and the verdict on what it did print.
#pragma once

#include <functional>

#include "formats/micropython/script_run.hpp"
#include "formats/pinned.hpp"

namespace assay::micropython {

// NAME.py.exp, which need not exist.
Expectation expectation_of(const Test& test);

class Oracle {
 public:
  // Make it before the test starts.
  Oracle(const Test& test, const Attempt& attempt, const TreePlace& place);

  // Without a reference, `in_cpython` gives what is expected.
  Verdict judge(const std::string& output, const std::function<ScriptRun()>& in_cpython) const;
  // In a reference, run-tests.py has the word CRASH stand for a script's failing.
  bool expects_failure(const std::string& output) const;

 private:
  std::string reference_text() const;

  const Test& test_;
  const Attempt& attempt_;
  bool is_for_command_line_;
  bool has_patterns_;
  Pinned pinned_;
  const Content* reference_;  // null if there is none
};

}  // namespace assay::micropython
