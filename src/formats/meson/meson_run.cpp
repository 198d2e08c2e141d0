#include "formats/meson/meson_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/build_entry.hpp"
#include "formats/build_folder.hpp"
#include "formats/meson/protocols.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::meson {
namespace {

EnvChanges environment_of(const MesonRecipe& recipe, std::string_view seed) {
  Command so_far;
  for (const EnvStep& step : recipe.env) {
    const std::optional<std::string> old = env_value(so_far, step.name.c_str());
    std::optional<std::string>& value = so_far.env[step.name] = step.value;
    if (step.operation == "unset") value.reset();
    if (old && step.operation == "append") value = *old + step.separator + step.value;
    if (old && step.operation == "prepend") value = step.value + step.separator + *old;
  }
  const auto supply = [&](Release since, const char* name, std::string value) {
    if (recipe.release >= since && env_value(so_far, name).value_or("").empty())
      so_far.env[name] = std::move(value);
  };
  // Meson draws it at random. This way a failure that depends on it comes again.
  supply(0, "MALLOC_PERTURB_", std::to_string(1 + (stable_hash(seed) % 255)));
  const std::string halt = "halt_on_error=1:abort_on_error=1:print_summary=1";
  supply(103, "ASAN_OPTIONS", halt);
  supply(103, "UBSAN_OPTIONS", halt + ":print_stacktrace=1");
  supply(104, "MSAN_OPTIONS", halt + ":print_stacktrace=1");
  supply(113, "TSAN_OPTIONS", halt);
  supply(105, "MESON_TEST_ITERATION", "1");
  if (recipe.is_under_valgrind) supply(108, "VALGRIND_OPTS", "--error-exitcode=1");
  return std::move(so_far.env);
}

// Nothing if it can start.
std::optional<Verdict> obstacle(const Test& test, const MesonRecipe& recipe) {
  if (!recipe.problem.empty()) return failure(Cause::setup, recipe.problem);
  if (recipe.command.empty())
    return verdict_of(Status::skip, "it is built for another machine, and there is no exe_wrapper");
  const std::string& folder = test.entry->file;
  for (const std::string& target : recipe.targets) {
    const std::string path = join(folder, target);
    // A custom target need not write the files that it names.
    if (exists(path) ||
        (!contains(fmt::format("{}", fmt::join(recipe.command, "\n")), file_name(target)) &&
         contains(text_or_nothing(join(folder, ".ninja_log")), "\t" + target + "\t")))
      continue;
    return not_built(path,
                     fmt::format("ninja -C {} {}", path_to_type(folder), shell_quote(target)));
  }
  return std::nullopt;
}

bool is_judged_by_output(const MesonRecipe& recipe) {
  return recipe.protocol == TestProtocol::tap || recipe.protocol == TestProtocol::rust;
}

Verdict exit_verdict(const MesonRecipe& recipe, int code) {
  constexpr int skip_code = 77;
  constexpr int error_code = 99;
  if (code == recipe.expected_exit) return verdict_of(Status::pass);
  if (code == skip_code) return verdict_of(Status::skip, exit_code_text(code));
  const std::string text =
      exit_code_text(code) +
      (recipe.expected_exit == 0 ? "" : fmt::format(", not {}", recipe.expected_exit));
  return code == error_code ? hard_error(Cause::exit_code, text) : failure(Cause::exit_code, text);
}

}  // namespace

Command meson_command(const Test& test, const MesonRecipe& recipe, const Attempt& attempt) {
  Command command = entry_command(test, attempt, recipe.command, recipe.cwd,
                                  environment_of(recipe, test.entry->name));
  if (recipe.protocol == TestProtocol::gtest && !attempt.stem.empty()) {
    make_folders(attempt.tmp);
    command.argv.push_back(fmt::format("--gtest_output=xml:{}/results.xml", attempt.tmp));
  }
  return command;
}

std::optional<CaseProgram> meson_program(const Test& test, const Attempt& attempt) {
  const auto recipe = recipe_of<MesonRecipe>(test);
  if (recipe.should_fail || recipe.expected_exit != 0 || is_judged_by_output(recipe) ||
      obstacle(test, recipe))
    return std::nullopt;
  // Entries that are to share a process must agree in their environment.
  const EnvChanges env = environment_of(recipe, file_name(recipe.command.front()));
  return entry_program(entry_command(test, attempt, recipe.command, recipe.cwd, env),
                       recipe.timeout);
}

Verdict run_meson_entry(const Test& given, const Attempt& attempt) {
  const auto recipe = recipe_of<MesonRecipe>(given);
  if (std::optional<Verdict> verdict = obstacle(given, recipe)) return std::move(*verdict);
  const Test test = with_harness_timeout(given, recipe.timeout);
  const bool is_parsed = is_judged_by_output(recipe);
  Spool output(attempt.stem + ".out");
  OutputJudge judge(recipe.protocol, recipe.release);
  Streams streams{.out = output.sink(), .expects_more = [] { return true; }};
  if (is_parsed) {
    streams.err = streams.out;
    streams.out = [&](std::string_view bytes) {
      output.add(bytes);
      judge.add(bytes);
    };
  }
  const Ending ending =
      run_with_pipes(test, attempt, meson_command(test, recipe, attempt), streams);
  const bool by_signal = ending.kind == Ending::Kind::signalled;
  const int code = by_signal ? -ending.code : ending.code;
  Verdict verdict = is_parsed ? judge.finish(code) : exit_verdict(recipe, code);
  // A crash is a failure like any other to should_fail. Meson would pass a Rust test that dies.
  const bool is_excusable =
      !verdict.broke_down && (!by_signal || verdict.outcome.status == Status::fail);
  std::optional<Verdict> abnormal = abnormal_verdict(test, ending, Cause::mismatch);
  if (abnormal && (!by_signal || is_parsed || code != recipe.expected_exit)) {
    abnormal->differences = std::move(verdict.differences);
    verdict = std::move(*abnormal);
  }
  if (recipe.should_fail && is_excusable && (by_signal || ending.kind == Ending::Kind::exited))
    expect_failure(verdict, "should_fail");
  if (!attempt.shows_output_after(verdict)) verdict.differences.clear();
  const std::string reason = verdict.outcome.message;
  settle_entry(verdict, test, attempt, ending, output);
  if (is_parsed && verdict.outcome.status == Status::skip && code == 0)
    verdict.outcome.message = reason;
  return verdict;
}

}  // namespace assay::meson
