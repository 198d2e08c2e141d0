// Calls a grammar's function, and holds what comes back against the alias's EV_ and ET_ keywords.
#pragma once

#include "formats/ddtt/host/foreign_call.hpp"
#include "model/settings.hpp"

namespace assay::ddtt {

// One for each statement, so that a loop looks nothing up twice and allocates nothing.
class CheckedCall {
 public:
  CheckedCall(const Statement& statement, const Callable& callable, Alias& alias,
              const Tolerance& tolerance);

  void run();

 private:
  // Noted before the call, so that a stub cannot change what its own call is held against.
  struct ExpectedValue {
    const Declared* declared;
    Keyword* keyword;
    const Keyword* check = nullptr;
    const Place* set_at = nullptr;
    std::string wanted;
    bool warned_unchecked = false;
    bool warned_stale = false;
  };

  void note(ExpectedValue& expectation);
  bool call();
  bool holds(const ExpectedValue& expectation) const;
  bool tolerates(const ExpectedValue& expectation) const;
  std::string explain(const ExpectedValue& expectation) const;

  const Statement& statement_;
  const Callable& callable_;
  Alias& alias_;
  const Tolerance& tolerance_;
  ThreadReporter& reporter_;
  std::vector<ExpectedValue> expectations_;
  std::string outcome_;
};

// Adds " NAME=VALUE".
void describe_keyword(std::string& text, std::string_view name, const Keyword& keyword);

}  // namespace assay::ddtt
