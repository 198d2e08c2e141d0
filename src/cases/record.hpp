// What a framework says of its cases, whichever framework it is.
#pragma once

#include <string>
#include <vector>

#include "model/verdict.hpp"

namespace assay {

// One that has failed.
struct Assertion {
  std::string file;  // as the compiler named it; may be empty
  std::size_t line = 0;
  std::string text;
};

struct CaseRecord {
  enum class End {
    open,     // it has started
    crashed,  // the framework caught a signal, and the process then ended
    passed,
    failed,
    not_set_up,
    skipped,
    failed_as_expected,
    passed_unexpectedly
  };

  std::string name;
  std::size_t line = 0;  // of its definition; 0 if the report does not say
  End end = End::open;
  std::string reason;  // for a skip; or the mark that says that it is expected to fail
  double seconds = 0;
  std::vector<Assertion> failures;
  std::string output;  // what the framework took from it

  // It accounts for an exit code other than 0.
  bool fails_program() const {
    return end == End::failed || end == End::not_set_up || end == End::passed_unexpectedly;
  }
};

struct CaseReport {
  std::vector<CaseRecord> records;  // in the order that they ran
  bool complete = false;
  bool fails_outside = false;      // of any case
  std::vector<Assertion> outside;  // what is known of that
  int good_exit = 0;               // an exit code that is no failure either
  std::vector<int> bad_exits{1};   // those that a failed case gives
};

// For "FILE:LINE" and then `mark`: an assertion whose text is the rest of the line.
std::optional<Assertion> assertion_at(std::string_view line, std::string_view mark);

// Adds it to the last of the failed cases, or to a new one if that has another name.
void add_failure(std::vector<CaseRecord>& failed, std::string_view name, Assertion assertion);

// Adds the assertions, and the source line of the first. A relative file is sought from each of
// `places` and the folders above them.
void add_assertions(Verdict& verdict, std::span<const Assertion> assertions, const Texts& places);
// The same for just a line of source.
void add_source_line(Verdict& verdict, const std::string& file, std::size_t line,
                     const Texts& places);

// "calc.cpp:12: CHECK( a == b ), and 2 more".
std::string summary_of(std::span<const Assertion> assertions);

// For one that has ended.
Verdict verdict_on_record(const CaseRecord& record);

}  // namespace assay
