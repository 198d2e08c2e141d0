// How a test is run and judged, after defaults, its suite, overrides and flags are laid together.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <variant>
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

struct ExpectedExit {
  int code = 0;
  bool any = false;
};

using Texts = std::vector<std::string>;
using NamedTexts = std::map<std::string, std::string>;
using NamedNumbers = std::map<std::string, double>;
// From "stdout", "stderr" or a file's name to its references.
using OutputReferences = std::map<std::string, Texts>;

// The types that a key can have. Stored runs hold the type as a number: add to the end only.
using SettingValue = std::variant<bool, int, std::uint64_t, double, std::string, Texts, NamedTexts,
                                  NamedNumbers, CommandLine, EnvChanges, OutputReferences,
                                  std::vector<ScrubRule>, Tolerance, ExpectedExit>;

// A setting as it was written, and where.
struct Origin {
  std::string value;
  std::string place;
  bool beats_comments = false;  // a flag, or a board suite's JSON
};

struct Settings {
  std::string root;  // absolute: the folder of assay.toml, else the current one
  std::string suite;
  std::optional<std::size_t> stage;
  // By the names of the keys that do not have their default. Each is read through its Key.
  std::map<std::string, SettingValue, std::less<>> values;
  std::map<std::string, Origin> origins;  // of those that the user set
  std::optional<Diagnostic> problem;      // the test's own settings are at fault, so it fails
  bool abridged = false;                  // from a stored result that kept only `root` and `suite`
};

}  // namespace assay
