// A library such as GoogleTest, whose programs can list their cases, run some, and report on each.
#pragma once

#include "cases/record.hpp"
#include "formats/lister.hpp"

namespace assay {

struct ListedCase {
  ProgramCase facts;
  Texts tags;
  bool hidden = false;  // it runs only if its name or a tag is asked for
};

// A line of output that says where the program has got to. A test could print one too, so it never
// makes a pass.
struct Marker {
  enum class Kind { start, end, failed_end };
  Kind kind = Kind::start;
  std::size_t offset = 0;  // in the line; what comes before is a test's
  std::string_view rest;   // it starts with the case's name
};

// Paths that are free for one process of a program.
struct ProcessFiles {
  std::string report;
  std::string selection;
  std::string early_exit;  // if it is there afterwards, the framework did not get to its end
  bool is_plain = false;   // the report is to be the framework's usual text; see read_summary()
};

class Framework : public Format {
 public:
  // A program holds the framework if it holds any of the `marks`. They are written backwards, or
  // assay itself would seem to. `report_start` opens a case's record in a report that grows as the
  // cases run. It is empty if the report comes only at the end; there must then be markers.
  Framework(std::string_view name, Texts marks, std::string_view report_start);

  const Texts marks;
  const std::string_view report_start;

  const Framework* as_framework() const final { return this; }
  bool recognises(const Test& file, std::string_view head, const Warn& warn) const final;
  std::optional<CaseProgram> program_of(const Test& test, const Attempt& attempt) const final;
  Verdict run(const Test& test, const Attempt& attempt) const final;
  std::optional<Command> by_hand(const Test& test, const Attempt& attempt) const final;

  // Those that the program's arguments select, in the order that it runs them. Throws Error.
  virtual std::vector<ListedCase> list(const Test& test, const CaseProgram& program,
                                       const Lister& lister) const = 0;

  // If the arguments seem to select one case by its name, takes those out, and returns the name.
  virtual std::optional<std::string> take_case_name(Texts& arguments) const = 0;

  // Whether a process that runs `last` can go on with `next`.
  virtual bool can_follow(const ProgramCase& last, const ProgramCase& next) const {
    return last.singling.empty() && next.singling.empty() && !last.plainly && !next.plainly;
  }

  // Makes the program run these cases, or with none all of its own, and write its report. With
  // empty `files`, the command is only for show.
  virtual void select(std::span<const ProgramCase* const> cases, const ProcessFiles& files,
                      Texts& arguments, EnvChanges& env) const = 0;

  // The arguments that make a failed assertion stop the program in a debugger.
  virtual Texts arguments_to_break() const { return {}; }

  virtual std::optional<Marker> marker_in(std::string_view /*line*/) const { return std::nullopt; }

  // Some output without the framework's own chatter, and without the assertions, which are shown
  // anyway.
  virtual std::string without_chatter(std::string_view output,
                                      std::span<const Assertion> /*shown*/) const {
    return std::string(output);
  }

  // The text may be cut short. `output` is the end of what the program printed outside its cases.
  virtual CaseReport read_report(std::string text, std::string_view output) const = 0;

  // Whether it takes what cases print into its report. That loses it in a crash, and exit() may
  // crash for it, so such a framework can also run one case with its usual report.
  virtual bool takes_output() const { return false; }
  // From the end of that, how the case ended, and why. It is `open` if there is no summary.
  virtual CaseRecord read_summary(std::string_view /*report*/) const { return {}; }

  // The cases that the program's usual output shows to have failed, or to have never ended.
  virtual std::vector<CaseRecord> failures_in(std::string_view output) const = 0;

  // The program as one of its cases starts it: with the settings' arguments, and without those
  // that make an entry of a build folder a single case. Throws Error.
  CaseProgram program_for(const Format& owner, const Test& test, const Attempt& attempt,
                          bool is_single_case) const;

  // With its usual report. `owner` is the format of the test, which may be no case but a program.
  Command plain_command(const Format& owner, const Test& test, const Attempt& attempt) const;
  Command command_for(CaseProgram program, std::span<const ProgramCase* const> cases,
                      const ProcessFiles& files) const;
};

// Whether the file is a binary that holds any of these, which are written backwards.
bool holds_mark(const std::string& path, const Texts& reversed_marks);

Command with_arguments(Command command, const Texts& arguments);

}  // namespace assay
