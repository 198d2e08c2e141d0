// How a test is run and judged, after defaults, its suite, overrides and flags are laid together.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/diagnostic.hpp"
#include "model/text.hpp"

namespace assay {

// Changes to the environment. No value unsets the variable.
using EnvChanges = std::map<std::string, std::optional<std::string>, std::less<>>;

struct ScrubRule {
  std::string pattern;
  std::string with;
};

// How far a number or an audio sample may be from the expected one. The wider bound counts.
struct Tolerance {
  std::optional<double> abs;
  std::optional<double> rel;  // as a share of the expected value

  bool given() const { return abs || rel; }

  template <typename Real>
  Real bound_at(Real expected) const {
    if (!std::isfinite(expected)) return 0;
    return std::max<Real>(abs.value_or(0), rel.value_or(0) * std::abs(expected));
  }

  // For numbers that were read from text.
  bool allows(long double expected, long double actual) const;
};

// What does not count when an output is compared with its reference.
struct MatchRules {
  bool exact_line_ends = false;
  std::vector<ScrubRule> scrub;
  Tolerance tolerance;
  bool regex = false;         // the reference holds regex lines
  bool loose_spaces = false;  // as `diff -b`
  bool console = false;       // see match/console.hpp
};

// Templates: the words of a command, or one script for sh.
struct CommandLine {
  std::vector<std::string> words;
  bool shell = false;

  bool empty() const { return words.empty(); }
};

// What a test's exit code means.
struct Exits {
  std::optional<int> code;  // the one that is expected
  bool any = false;
  std::string line;  // added to the output after an exit code other than 0; may hold {code}
  std::optional<int> skip;
};

// What runs before and after the tests of a suite, in the suite's own environment.
struct Fixture {
  CommandLine setup;
  CommandLine teardown;
  double setup_timeout = 300;
  double teardown_timeout = 300;
  EnvChanges env;
  std::vector<std::string> path;

  bool given() const { return !setup.empty() || !teardown.empty(); }
};

struct ListSettings {
  std::string bin;     // template
  std::string coffee;  // template; what %CD stands for
};

// How fast a script goes to firmware that has no flow control. The micro:bit drops larger pieces.
struct Pace {
  std::size_t bytes = 32;
  double seconds = 0.002;
};

struct BoardSettings {
  std::vector<std::string> ports;
  CommandLine command;  // starts an emulated board
  std::size_t count = 1;
  std::size_t baud = 115200;
  std::vector<std::string> usb_ids;
  Pace pace;
  double patience = 5;  // seconds that a board may take to answer
  double quiet = 0.2;   // seconds of silence that end a friendly test
  bool host_expect = false;
  bool show_pass = false;
  bool hide_fail = false;
  std::string results_dir;  // absolute
};

// For DDTT scripts.
struct ScriptSettings {
  std::vector<std::string> lib_path;          // templates
  std::string log_dir;                        // template
  std::map<std::string, std::string> values;  // the `set` key
  bool log_passes = true;
  std::vector<std::string> writable;  // real paths and URLs; only a flag can name them
};

inline constexpr std::size_t most_retries = 100;

// A setting as it was written, and where.
struct Origin {
  std::string value;
  std::string place;
  bool beats_comments = false;  // a flag, or a board suite's JSON
};

// Strings marked "template" still hold their placeholders; an empty one means the format's default.
struct Settings {
  std::string root;  // absolute: the folder of assay.toml, else the current one
  std::string suite;
  std::string format;
  CommandLine command;
  std::vector<std::string> references;  // templates
  // From "stdout", "stderr" or a file's name to its references; all templates.
  std::map<std::string, std::vector<std::string>> outputs;
  std::string input;                       // template; the `stdin` key
  std::string cwd;                         // template
  EnvChanges env;                          // templates
  std::vector<std::string> path;           // templates; put first on PATH
  std::vector<std::string> first_on_path;  // absolute; from --path, and before those
  double timeout = 300;                    // seconds; 0 is none
  std::uint64_t max_output = 4 * gibibyte;
  std::vector<std::string> tags;
  std::vector<std::string> variants;  // those to run if the command line names none
  MatchRules rules;
  Exits exits;
  std::string skip;  // the reason
  CommandLine skip_unless;
  bool ignore = false;
  std::size_t retries = 0;
  std::optional<bool> isolate;
  std::optional<bool> piped;  // the `capture` key
  bool terminal = false;
  bool merge = false;  // parse standard error as TAP too
  bool serial = false;
  std::vector<std::string> locks;
  std::optional<std::size_t> stage;
  Fixture fixture;
  ListSettings list;
  BoardSettings board;
  ScriptSettings script;
  std::map<std::string, Origin> origins;  // by key; only for those that were set
  std::optional<Diagnostic> problem;      // the test's own settings are at fault, so it fails
};

// A test is `cui` unless it is tagged `gui`.
bool has_tag(const Settings& settings, std::string_view tag);

// Why `name` cannot be a variant, which becomes part of file names; empty if it can.
std::string variant_name_problem(std::string_view name);

}  // namespace assay
