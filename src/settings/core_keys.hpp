// The keys that belong to no one format. docs/settings.md says what each does.
#pragma once

#include "settings/flag_values.hpp"
#include "settings/key.hpp"
#include "settings/readers.hpp"

namespace assay {

// The results of a batch are all in memory at once, and GoogleTest copies its filter for each case.
inline constexpr std::uint64_t most_in_batch = 10'000;

// Commands, paths and `env` are templates: they still hold their placeholders. An empty one means
// the format's default.
struct CoreKeys : KeyTable {
  Key<std::string> format{*this,
                          {.name = "format", .read = read_string, .scope = Scope::some_tests}};
  Key<Texts> variants{
      *this, {.name = "variants", .read = read_list<read_string>, .scope = Scope::some_tests}};
  Key<Texts> tags{*this, {"tags", read_list<read_string>}};

  Key<CommandLine> command{*this, {"command", read_command}};
  Key<Texts> arguments{
      *this,
      {.name = "args",
       .read = read_list<read_string>,
       .flag = {"--arg", "WORD", "Pass this to programs of cases, as words after -- are",
                KeyFlag::Takes::each},
       .parse = as_list<parse_text>}};
  Key<std::string> cwd{*this, {"cwd", read_template}};
  Key<std::string> input{*this, {"stdin", read_template}};
  Key<EnvChanges> env{*this, {.name = "env", .read = read_variable, .by_member = true}};
  Key<Texts> path{*this, {"path", read_list<read_template>}};
  // Absolute, and before those of `path`.
  Key<Texts> first_on_path{
      *this,
      {.name = "first on PATH",
       .flag = {"--path", "DIR", "Put this first on the tests' PATH", KeyFlag::Takes::each},
       .parse = as_list<parse_search_folder>}};
  Key<std::string> interpreter{
      *this,
      {.name = "interpreter",
       .read = read_template,
       .flag = {"--interpreter", "PATH", "MicroPython's Unix port, in place of boards"},
       .parse = parse_program}};
  Key<double> timeout{
      *this,
      {.name = "timeout",
       .read = read_seconds,
       .fallback = 300,
       .flag = {"--timeout", "SECONDS", "For each test (default: mostly 300; 0 is none)"},
       .parse = parse_timeout}};
  Key<std::uint64_t> max_output{*this, {"max-output", read_bytes, 4 * gibibyte}};
  Key<std::uint64_t> retries{
      *this,
      {.name = "retries",
       .read = read_retries,
       .flag = {"--retries", "N", "Run a failed test again, up to so many times"},
       .parse = parse_retries}};
  Key<bool> split{*this,
                  {.name = "split",
                   .read = read_boolean,
                   .flag = {"--split", "", "Run a build folder's framework programs case by case",
                            KeyFlag::Takes::nothing},
                   .parse = switch_on}};
  Key<std::uint64_t> batch{
      *this,
      {.name = "batch",
       .read = read_count,
       .fallback = most_in_batch,
       .flag = {"--batch", "N", "At most so many cases in one process; 1 gives each its own"},
       .parse = parse_count}};
  // It is set if the test fails in the place of others that could not be listed. If it is empty,
  // the format says why.
  Key<std::string> listing_error{*this, {"listing's error"}};
  Key<bool> isolate{*this, {"isolate", read_boolean}};
  Key<bool> piped{*this, {"capture", read_capture}};
  Key<bool> terminal{*this, {"terminal", read_boolean}};
  Key<bool> serial{*this, {"serial", read_boolean}};
  Key<Texts> locks{*this, {"locks", read_list<read_string>}};
  Key<std::string> skip{*this, {"skip", read_reason}};
  Key<CommandLine> skip_unless{*this, {"skip-unless", read_command}};

  Key<ExpectedExit> exit{*this, {"exit", read_expected_exit}};
  Key<std::string> exit_line{*this, {"exit-line", read_exit_line}};
  Key<int> skip_exit{*this, {"skip-exit", read_exit_code, -1}};
  Key<bool> ignore{*this, {"ignore", read_boolean}};
  Key<std::string> known_bug{*this, {"known-bug", read_reason}};
  Key<std::string> baseline{
      *this,
      {.name = "baseline",
       .read = read_template,
       .flag = {"--baseline", "FILE",
                "The failures that are known; `assay accept --baseline` writes it"},
       .parse = parse_path}};
  Key<std::string> sanitizers{
      *this,
      {.name = "sanitizers",
       .read = read_sanitizers,
       .fallback = "show",
       .flag = {"--fail-on-sanitizer", "", "A sanitizer's report fails a test that would pass",
                KeyFlag::Takes::nothing},
       .parse = [](const std::string& /*word*/) { return std::string("fail"); }}};
  Key<std::string> stacks{
      *this,
      {.name = "stacks",
       .read = read_when,
       .fallback = "auto",
       .flag = {"--stacks", "WHEN", "Run a failed test again for its stack: auto, always or never"},
       .parse = parse_when}};
  Key<Texts> wrap{
      *this,
      {.name = "wrap",
       .read = read_wrapper,
       .flag = {"--wrap", "COMMAND", "Run each test under this, such as valgrind or strace"},
       .parse = parse_wrapper}};

  Key<Texts> references{*this, {"reference", read_list<read_reference>}};
  Key<OutputReferences> outputs{*this, {"outputs", read_outputs}};
  Key<bool> regex{*this, {"match", read_match}};
  Key<bool> loose_spaces{*this, {"whitespace", read_whitespace}};
  Key<bool> exact_line_ends{*this, {"line-ends", read_line_ends}};
  Key<std::vector<ScrubRule>> scrub{*this, {"scrub", read_list<read_scrub_rule>}};
  Key<Tolerance> tolerance{
      *this,
      {.name = "tolerance",
       .read = read_tolerance,
       .flag = {"--tolerance", "X", "How far a number or an audio sample may be off"},
       .parse = parse_tolerance,
       .combine = [](const Tolerance& flagged, Tolerance& weaker) { weaker.abs = flagged.abs; }}};

  Key<CommandLine> build{*this, {"build", read_build, {}, Scope::suite}};
  Key<CommandLine> setup{*this, {"setup", read_command, {}, Scope::suite}};
  Key<CommandLine> teardown{*this, {"teardown", read_command, {}, Scope::suite}};
  Key<double> setup_timeout{*this, {"setup-timeout", read_seconds, 300, Scope::suite}};
  Key<double> teardown_timeout{*this, {"teardown-timeout", read_seconds, 300, Scope::suite}};
  // A fixture gets `env` and `path` as its suite has them, before any override.
  Key<EnvChanges> suite_env{*this, {"suite's env"}};
  Key<Texts> suite_path{*this, {"suite's path"}};
};

extern const CoreKeys core_keys;

// A test is `cui` unless it is tagged `gui`.
bool has_tag(const Test& test, std::string_view tag);
// Those of its settings, and those that its container gives it.
Texts tags_of(const Test& test);

// Only settings say so. To another harness, the label `gui` is a word like any other.
bool opens_windows(const Test& test);

// It stands for the cases of a program that could not be listed.
bool is_unlisted(const Test& test);

bool has_fixture(const Test& test);

MatchRules match_rules(const Test& test);
// `keys`, and those that make up the match rules.
std::vector<const AnyKey*> with_matching_keys(std::vector<const AnyKey*> keys);

}  // namespace assay
