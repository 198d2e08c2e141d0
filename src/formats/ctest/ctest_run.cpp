#include "formats/ctest/ctest_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "formats/build_entry.hpp"
#include "formats/build_folder.hpp"
#include "formats/ctest/cmake_text.hpp"
#include "formats/ctest/ctest_env.hpp"
#include "formats/errand.hpp"
#include "match/regex.hpp"
#include "settings/core_keys.hpp"
#include "sys/clock.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::ctest {
namespace {

constexpr std::uint64_t most_searched = 256 * mebibyte;

double number_in(const std::string& text) { return std::strtod(text.c_str(), nullptr); }

// ctest looks in the working folder, then in folders that are named after configurations, and then
// on its own PATH, which is not the test's. Empty if it is nowhere.
std::string program_of(const CtestRecipe& recipe) {
  const std::string& name = recipe.command.front();
  std::string given = join(recipe.cwd, name);
  if (is_file(given)) return given;
  const Texts configs = recipe.config.empty() ? Texts{"Release",        "Debug",      "MinSizeRel",
                                                      "RelWithDebInfo", "Deployment", "Development"}
                                              : Texts{recipe.config};
  for (const std::string& config : configs) {
    std::string path = fmt::format("{}/{}/{}", folder_of(given), config, file_name(given));
    if (is_file(path)) return path;
  }
  return contains(name, '/') ? "" : find_program({{name}, recipe.cwd, recipe.folder_env});
}

// In a guest, an earlier test may have made it.
bool is_there(const std::string& path, const Test& test, const Attempt& attempt) {
  if (attempt.visit != nullptr)
    return ask_target(test, attempt, {}, "test -e " + shell_quote(path)).has_value();
  return is_file(path) || is_folder(path);
}

// Nothing if it can start.
std::optional<Verdict> obstacle(const CtestRecipe& recipe, const Test& test,
                                const Attempt& attempt) {
  if (is_on(recipe.value("DISABLED"))) return verdict_of(Status::skip, "it is disabled");
  if (!recipe.problem.empty()) return failure(Cause::setup, recipe.problem);
  const std::string& name = recipe.command.front();
  if (name == "NOT_AVAILABLE")
    return failure(
        Cause::setup,
        fmt::format(R"(it is not available in the configuration "{}"; see --build-config)",
                    recipe.config));
  for (const std::string& file : recipe.list("REQUIRED_FILES")) {
    if (const std::string path = join(recipe.cwd, file); !is_there(path, test, attempt))
      return failure(Cause::setup,
                     fmt::format("{} is missing, and is in its REQUIRED_FILES", shown_path(path)));
  }
  if (!program_of(recipe).empty()) return std::nullopt;
  const std::string command = fmt::format("cmake --build {}{}{}", path_to_type(recipe.build_root),
                                          recipe.config.empty() ? "" : " --config ", recipe.config);
  if (const std::size_t mark = name.find("_NOT_BUILT"); mark != std::string::npos)
    return not_built(name.substr(0, mark), command);
  if (name.starts_with('/') && is_within(name, recipe.build_root)) return not_built(name, command);
  return failure(Cause::setup, fmt::format("cannot find the program {}", name));
}

// The output as ctest's expressions see it: in lines that end in a plain newline.
class SearchedText {
 public:
  void add(std::string_view bytes) {
    if (text_.size() + line_.size() > most_searched) return;
    for (std::size_t end = 0; (end = bytes.find_first_of({"\n\0", 2})) != std::string_view::npos;) {
      line_ += bytes.substr(0, end);
      bytes.remove_prefix(end + 1);
      end_line();
    }
    line_ += bytes;
  }

  void finish() {
    if (!line_.empty()) end_line();
  }

  // The first of them that matches; null if none does. One that CMake refuses never matches.
  const std::string* match(const Texts& patterns) const {
    for (const std::string& pattern : patterns) {
      std::string converted;
      try {
        converted = from_cmake_regex(pattern);
      } catch (const Error&) {
        continue;
      }
      if (Regex(converted, Regex::Unit::byte).found_in(text_)) return &pattern;
    }
    return nullptr;
  }

 private:
  void end_line() {
    line_.erase(line_.find_last_not_of('\r') + 1);
    const auto has_tag = [&](std::string_view name) {
      const std::size_t start = line_.find(fmt::format("<{}>", name));
      return start != std::string::npos &&
             line_.find(fmt::format("</{}>", name), start) != std::string::npos;
    };
    if (!contains(line_, "<CTest") || (!has_tag("CTestDetails") && !has_tag("CTestLabel")))
      text_.append(line_) += '\n';
    line_.clear();
  }

  std::string text_;
  std::string line_;
};

void set_timeout_signal(const CtestRecipe& recipe, Limits& limits) {
  const std::string name = recipe.value("TIMEOUT_SIGNAL_NAME");
  for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2}) {
    if (name == "SIG" + signal_name(signal)) limits.timeout_signal = signal;
  }
  if (!name.empty() && name != "SIG" + signal_name(limits.timeout_signal))
    throw Error(fmt::format("its TIMEOUT_SIGNAL_NAME {} is none that ctest sends", name));
  if (const std::string grace = recipe.value("TIMEOUT_SIGNAL_GRACE_PERIOD"); !grace.empty()) {
    constexpr double longest_grace = 60;
    limits.timeout_grace = number_in(grace);
    if (limits.timeout_grace <= 0 || limits.timeout_grace > longest_grace)
      throw Error("its TIMEOUT_SIGNAL_GRACE_PERIOD must be above 0, and at most 60");
  }
}

std::string quoted_pattern(std::string_view pattern) {
  return fmt::format(R"("{}")", clip(pattern, 100));
}

// For a test that has exited.
Verdict judge(const CtestRecipe& recipe, int code, const SearchedText& text) {
  if (const std::string* pattern = text.match(recipe.list("SKIP_REGULAR_EXPRESSION")))
    return verdict_of(Status::skip,
                      "its output matches the SKIP_REGULAR_EXPRESSION " + quoted_pattern(*pattern));
  if (const std::string skip = recipe.value("SKIP_RETURN_CODE");
      !skip.empty() && std::strtol(skip.c_str(), nullptr, 10) == code)
    return verdict_of(Status::skip, exit_code_text(code));
  Verdict verdict = verdict_of(Status::pass);
  const Texts& wanted = recipe.list("PASS_REGULAR_EXPRESSION");
  if (const std::string* pattern = text.match(recipe.list("FAIL_REGULAR_EXPRESSION"))) {
    verdict = failure(Cause::mismatch,
                      "its output matches the FAIL_REGULAR_EXPRESSION " + quoted_pattern(*pattern));
  } else if (!wanted.empty() && text.match(wanted) == nullptr) {
    verdict =
        failure(Cause::mismatch, "its output does not match the PASS_REGULAR_EXPRESSION " +
                                     quoted_pattern(fmt::format("{}", fmt::join(wanted, ";"))));
  } else if (wanted.empty() && code != 0) {
    verdict = failure(Cause::exit_code, exit_code_text(code));
  }
  if (!is_on(recipe.value("WILL_FAIL"))) return verdict;
  return verdict.outcome.status == Status::fail
             ? verdict_of(Status::pass)
             : failure(Cause::exit_code, "it succeeded, but has WILL_FAIL");
}

// The two that are let through are how gtest_discover_tests and catch_discover_tests see a skip.
bool goes_by_exit_code(const CtestRecipe& recipe) {
  const auto is_unset_or = [&](std::string_view name, std::string_view usual) {
    return std::ranges::all_of(recipe.list(name),
                               [&](const std::string& text) { return text == usual; });
  };
  return !is_on(recipe.value("WILL_FAIL")) && is_unset_or("PASS_REGULAR_EXPRESSION", "") &&
         is_unset_or("FAIL_REGULAR_EXPRESSION", "") && is_unset_or("TIMEOUT_AFTER_MATCH", "") &&
         is_unset_or("SKIP_REGULAR_EXPRESSION", R"(\[  SKIPPED \])") &&
         is_unset_or("SKIP_RETURN_CODE", "4");
}

}  // namespace

std::optional<CaseProgram> ctest_program(const Test& test, const Attempt& attempt) {
  const auto recipe = recipe_of<CtestRecipe>(test);
  if (!goes_by_exit_code(recipe) || obstacle(recipe, test, attempt)) return std::nullopt;
  return entry_program(ctest_command(test, recipe, attempt), number_in(recipe.value("TIMEOUT")));
}

Command ctest_command(const Test& test, const CtestRecipe& recipe, const Attempt& attempt) {
  Command command =
      entry_command(test, attempt, recipe.command, recipe.cwd, environment_of(recipe));
  if (const std::string program = program_of(recipe); !program.empty())
    command.argv.front() = absolute_path(program, recipe.cwd);
  command.script_shell = "/bin/sh";
  return command;
}

Verdict run_ctest_entry(const Test& given, const Attempt& attempt) {
  const auto recipe = recipe_of<CtestRecipe>(given);
  if (std::optional<Verdict> verdict = obstacle(recipe, given, attempt)) return std::move(*verdict);
  Test test = with_harness_timeout(given, number_in(recipe.value("TIMEOUT")));
  // The seconds, and then the expressions.
  const Texts after_match = list_items(recipe.value("TIMEOUT_AFTER_MATCH"));
  const Texts awaited = after_match.size() == 2 ? list_items(after_match[1]) : Texts();
  const bool searches =
      !awaited.empty() || std::ranges::any_of(recipe.properties, [](const auto& property) {
        return property.first.ends_with("_REGULAR_EXPRESSION");
      });

  std::optional<double> new_deadline;
  Limits limits = limits_of(test, attempt);
  limits.new_deadline = &new_deadline;
  set_timeout_signal(recipe, limits);
  if (searches && limits.max_output > most_searched)
    core_keys.max_output.set(own_settings(test), limits.max_output = most_searched);
  Spool output(attempt.stem + ".out");
  SearchedText text;
  const auto take = [&](std::string_view bytes) {
    output.add(bytes);
    if (searches) text.add(bytes);
    if (new_deadline || attempt.options->interactive || text.match(awaited) == nullptr) return;
    const double seconds = number_in(after_match[0]);
    new_deadline = seconds > 0 ? run_time() + seconds : HUGE_VAL;
    core_keys.timeout.set(own_settings(test), seconds);
  };
  const Ending ending = run_with_pipes(
      test, attempt, ctest_command(test, recipe, attempt),
      {.out = take, .expects_more = [&] { return searches || limits.timeout > 0; }}, limits);
  text.finish();
  std::optional<Verdict> verdict = abnormal_verdict(test, ending, Cause::mismatch);
  if (!verdict) verdict = judge(recipe, ending.code, text);
  settle_entry(*verdict, test, attempt, ending, output);
  return std::move(*verdict);
}

}  // namespace assay::ctest
