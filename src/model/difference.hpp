// What a format found wrong, as data that each reporter draws in its own way.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "model/diagnostic.hpp"
#include "model/text.hpp"

namespace assay {

// One row of a side-by-side diff. A line number of 0 means that side has no line here. Texts keep
// their newline, so that a missing one can be shown.
struct DiffRow {
  std::uint64_t expected_line = 0;
  std::uint64_t actual_line = 0;
  std::string expected;
  std::string actual;
  bool changed = false;
  bool starts_hunk = false;
};

struct TextDifference {
  std::string expected_name;
  std::vector<DiffRow> rows;  // the first rows only
  std::uint64_t removed = 0;
  std::uint64_t added = 0;
  bool partial = false;   // the texts were too long to diff to their ends
  std::string diff_file;  // the whole diff, saved when there are many rows
  // A hash of all changed lines, wherever they stand. Empty unless all of them are known.
  std::string changes;
};

struct ByteDifference {
  std::string expected_name;
  std::uint64_t offset = 0;  // of the first byte that differs
  std::uint64_t expected_size = 0;
  std::uint64_t actual_size = 0;
  std::string expected;  // a few bytes from that offset
  std::string actual;
};

struct AudioShape {
  std::uint64_t rate = 0;
  std::uint64_t channels = 0;
  std::uint64_t frames = 0;
};

struct BadSample {
  std::uint64_t frame = 0;
  std::uint64_t channel = 0;  // from 1
  double expected = 0;
  double actual = 0;
  double bound = 0;
};

// Samples and errors are shares of full scale. They are compared only if rate and channels agree,
// and over the frames that both sides have.
struct AudioDifference {
  std::string expected_name;
  AudioShape expected;
  AudioShape actual;
  std::uint64_t bad_samples = 0;
  std::uint64_t not_finite = 0;  // of those, with a NaN or an infinity: not in `peak` and `rms`
  BadSample first;
  double peak = 0;
  double rms = 0;
  std::vector<double> plot;  // the largest error of a bad sample in each equal stretch of time
  std::string cause;         // the likely one; may be empty
};

// Says whose differences follow, in a test with several outputs or members.
struct Heading {
  std::string text;
};

// A failed check and the lines that explain it. Failed subtests follow their parent, one deeper.
struct FailedCheck {
  std::size_t depth = 0;
  std::string line;
  std::vector<std::string> details;
};

struct CheckDifference {
  std::vector<FailedCheck> checks;  // the first ones only
  std::uint64_t omitted = 0;
  std::uint64_t omitted_hash = 0;  // of their lines; 0 if those are unknown

  // Those that the other has omitted.
  void omit(const CheckDifference& other) {
    omitted += other.omitted;
    if (other.omitted != 0) omitted_hash = chained_hash(omitted_hash, other.omitted_hash);
  }
  void omit(std::string_view line) {
    ++omitted;
    omitted_hash = chained_hash(omitted_hash, stable_hash(line));
  }
};

// The first line of an output that looks like an error, with a few lines around it.
struct FirstError {
  std::uint64_t line = 0;    // 0 if there is none
  std::uint64_t offset = 0;  // of that line
  std::string before;
  std::string text;  // that line, and those after it
};

// The end of something that a test printed.
struct Excerpt {
  // Its format can split a transcript of two parties, or a log of threads, into entries.
  enum class Kind { output, transcript, log };

  std::string name;
  std::string text;
  std::uint64_t size = 0;  // of the whole
  std::string file;        // holds the whole, if saved
  Kind kind = Kind::output;
  FirstError first_error;
};

struct LogEntry {
  std::string date;  // may be empty
  std::string time;
  std::string source;  // the party or the thread
  std::string text;
  bool marked = false;  // in a transcript, assay sent it; in a log, it is an error
};

struct Frame {
  std::string function;  // may be empty
  std::string file;      // may be empty
  std::uint64_t line = 0;
  std::string module;        // the program or the library; may be empty
  std::uint64_t offset = 0;  // in that; if there is none, the address
  bool foreign = false;      // it is the system's, a test framework's or assay's
  std::uint64_t folded = 0;  // further frames that it stands for: foreign ones, or its repeats

  bool operator==(const Frame&) const = default;
};

// Where a program crashed or hung, or where a sanitizer found something.
struct Stack {
  std::string title;
  std::vector<Frame> frames;  // the innermost first
  Diagnostic source;          // the line of the first frame that is not foreign, if it was found
  std::string remark;         // what is missing, and why; may be empty
};

struct LiveProcess {
  std::size_t depth = 0;
  std::uint64_t id = 0;
  std::string command;
  std::string doing;  // such as "reads from a pipe"
};

// What a test had running when its time was up. Children follow their parent.
struct ProcessTree {
  std::vector<LiveProcess> processes;
  std::uint64_t omitted = 0;
};

// Stored runs hold the kind as a number: add to the end only.
using Difference = std::variant<TextDifference, ByteDifference, CheckDifference, Excerpt,
                                Diagnostic, AudioDifference, Heading, Stack, ProcessTree>;

// Rows that a terminal shows by default. Past it, a matcher saves the whole diff to a file.
inline constexpr std::size_t brief_diff_rows = 40;
// The same for the lines at the end of an output.
inline constexpr std::size_t brief_output_lines = 25;

}  // namespace assay
