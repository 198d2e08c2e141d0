// How a test is run and judged, after defaults, its suite, overrides and flags are laid together.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/text.hpp"

namespace assay {

// Changes to the environment. No value unsets the variable.
using EnvChanges = std::map<std::string, std::optional<std::string>, std::less<>>;

struct ScrubRule {
  std::string pattern;
  std::string with;
};

// What does not count when two texts are compared.
struct TextRules {
  bool exact_line_ends = false;
  std::vector<ScrubRule> scrub;
};

// For DDTT scripts.
struct ScriptSettings {
  std::vector<std::string> lib_path;          // templates
  std::string log_dir;                        // template
  std::map<std::string, std::string> values;  // the `set` key
  bool log_passes = true;
};

// Strings marked "template" still hold their placeholders; an empty one means the format's default.
struct Settings {
  std::string root;  // absolute: the folder of assay.toml, else the current one
  std::string suite;
  std::string format;
  std::vector<std::string> command;  // templates; one script if `shell`
  bool shell = false;
  std::string reference;                   // template
  std::string input;                       // template; the `stdin` key
  std::string cwd;                         // template
  EnvChanges env;                          // templates
  std::vector<std::string> path;           // templates; put first on PATH
  std::vector<std::string> first_on_path;  // absolute; from --path, and before those
  double timeout = 300;                    // seconds; 0 is none
  std::uint64_t max_output = 4 * gibibyte;
  std::vector<std::string> tags;
  std::vector<std::string> variants;  // those to run if the command line names none
  TextRules text;
  bool merge = false;  // parse standard error as TAP too
  bool serial = false;
  std::vector<std::string> locks;
  ScriptSettings script;
};

// A test is `cui` unless it is tagged `gui`.
bool has_tag(const Settings& settings, std::string_view tag);

// Why `name` cannot be a variant, which becomes part of file names; empty if it can.
std::string variant_name_problem(std::string_view name);

}  // namespace assay
