#include "formats/automake/automake_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/automake/results_file.hpp"
#include "formats/build_entry.hpp"
#include "formats/build_folder.hpp"
#include "formats/launch.hpp"
#include "formats/wrapping.hpp"
#include "sys/content.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::automake {
namespace {

const char* yes_or_no(bool answer) { return answer ? "yes" : "no"; }

std::string log_base(const AutomakeRecipe& recipe) {
  return recipe.log.substr(0, recipe.log.size() - extension_of(recipe.log).size());
}

// The project's own code may use the variables that Automake's rules set.
Texts in_shell(const AutomakeRecipe& recipe, std::string_view code) {
  const std::string_view file = recipe.file;
  const std::string_view place =
      file.substr(0, file.size() - std::min(recipe.name.size(), file.size()));
  const bool is_serial = recipe.harness == Harness::serial;
  std::string script;
  const auto set = [&](std::string_view name, std::string_view value) {
    script += fmt::format("{}={}; ", name, shell_quote(value));
  };
  set("dir", place);
  set("tst", is_serial ? recipe.name : recipe.file);
  if (!is_serial) {
    set("f", recipe.name);
    set("p", recipe.name);
    set("b", log_base(recipe));
    set("log", recipe.log);
    set("am__expect_failure", yes_or_no(recipe.should_fail));
    set("am__enable_hard_errors", yes_or_no(recipe.has_hard_errors));
  }
  return {recipe.shell, "-c",
          fmt::format("{}{} {} {}", script, recipe.environment, code, recipe.redirect)};
}

bool needs_shell(const AutomakeRecipe& recipe) {
  const auto is_plain = [](std::string_view word) {
    return !contains(word, '=') && shell_quote(word) == word;
  };
  return !recipe.environment.empty() || !recipe.redirect.empty() ||
         !std::ranges::all_of(split_words(recipe.compiler), is_plain);
}

Texts plain_words(const AutomakeRecipe& recipe) {
  const std::vector<std::string_view> compiler = split_words(recipe.compiler);
  Texts words(compiler.begin(), compiler.end());
  words.push_back(recipe.file);
  return words;
}

Texts driver_words(const AutomakeRecipe& recipe, const std::string& base) {
  return in_shell(
      recipe,
      fmt::format(
          R"({0} --test-name "$f" --log-file {1}.log --trs-file {1}.trs --color-tests no )"
          R"(--enable-hard-errors "$am__enable_hard_errors" --expect-failure "$am__expect_failure" {2} -- {3} "$tst")",
          recipe.driver, shell_quote(base), recipe.driver_flags, recipe.compiler));
}

// It makes nothing but the log, since other tests run beside it.
Command rule_command(const AutomakeRecipe& recipe) {
  Texts arguments{"-o", "Makefile"};
  for (const std::string& file : recipe.left_alone) arguments.insert(arguments.end(), {"-o", file});
  arguments.push_back(as_argument(recipe.log));
  return make_command(recipe.folder, recipe.call, arguments);
}

Command recipe_command(const Test& test, const Attempt& attempt, const AutomakeRecipe& recipe,
                       const Command& given) {
  EnvChanges env = given.env.empty() ? recipe.env : given.env;
  if (recipe.harness != Harness::own_rule) env["srcdir"] = recipe.srcdir;
  Command command = entry_command(test, attempt, given.argv, recipe.folder, std::move(env));
  command.script_shell = recipe.shell;
  return command;
}

class EntryRun {
 public:
  EntryRun(const Test& test, const Attempt& attempt, const AutomakeRecipe& recipe)
      : test_(with_harness_timeout(test, 0)),
        attempt_(attempt),
        recipe_(recipe),
        output_(attempt.stem + ".out") {}

  Verdict run() {
    if (contains(recipe_.log, '/')) make_folders(join(recipe_.folder, folder_of(recipe_.log)));
    Verdict verdict = judge();
    settle_entry(verdict, test_, attempt_, ending_, output_);
    return verdict;
  }

 private:
  Verdict judge() {
    if (recipe_.harness == Harness::own_rule)
      return by_results(rule_command(recipe_), log_base(recipe_));
    if (recipe_.keeps_log)
      return by_results({driver_words(recipe_, log_base(recipe_))}, log_base(recipe_));
    if (recipe_.harness == Harness::own_driver) {
      const TemporaryFolder scratch;
      const std::string base = join(scratch.path(), "test");
      return by_results({driver_words(recipe_, base)}, base);
    }
    if (!needs_shell(recipe_)) return directly();
    if (recipe_.harness != Harness::serial) return by_stand_in();
    start({in_shell(recipe_, recipe_.compiler + R"(${dir}$tst)")});
    return by_ending();
  }

  void start(const Command& given) {
    ending_ = run_with_pipes(test_, attempt_, recipe_command(test_, attempt_, recipe_, given),
                             {.out = output_.sink()});
  }

  // One that cannot start has an exit code to the harness, so a shell must try.
  Verdict directly() try {
    start({plain_words(recipe_)});
    return by_ending();
  } catch (const Shortage&) {
    throw;
  } catch (const Error&) {
    start({in_shell(recipe_, recipe_.compiler + " " + shell_quote(recipe_.file))});
    return by_ending();
  }

  // The exit code comes in a file, since the code around the test may end the shell too.
  Verdict by_stand_in() {
    make_folders(attempt_.tmp);
    const std::string file = join(attempt_.tmp, ".exit-code");
    const std::string driver = fmt::format(R"("$@" 2>&1; echo $? >{})", shell_quote(file));
    start({in_shell(recipe_, fmt::format(R"({} -c {} test-driver {} "$tst")", recipe_.shell,
                                         shell_quote(driver), recipe_.compiler))});
    const std::string text = text_or_nothing(file);
    remove_tree(file);
    std::string_view digits = text;
    const std::optional<std::uint64_t> code = consume_number(digits);
    if (!ending_.succeeded() || !code) return broken_off("its TESTS_ENVIRONMENT");
    ending_.code = static_cast<int>(*code);
    return by_ending();
  }

  Verdict broken_off(std::string_view culprit) const {
    if (ending_.kind != Ending::Kind::exited)
      return abnormal_verdict(test_, ending_, Cause::mismatch).value_or(Verdict());
    return failure(Cause::setup,
                   fmt::format("{} {} and gave no result", culprit, ending_text(ending_)));
  }

  Verdict by_ending() const {
    constexpr int skip_code = 77;
    constexpr int error_code = 99;
    const bool exited = ending_.kind == Ending::Kind::exited;
    if (exited && ending_.code == skip_code)
      return verdict_of(Status::skip, exit_code_text(skip_code));
    Verdict verdict =
        abnormal_verdict(test_, ending_, Cause::mismatch)
            .value_or(ending_.code == 0 ? verdict_of(Status::pass)
                                        : failure(Cause::exit_code, exit_code_text(ending_.code)));
    const bool is_excusable = exited ? ending_.code != error_code || !recipe_.has_hard_errors
                                     : ending_.kind == Ending::Kind::signalled;
    if (recipe_.should_fail && is_excusable) expect_failure(verdict, "XFAIL_TESTS");
    return verdict;
  }

  Verdict by_results(const Command& command, const std::string& base) {
    const std::string log = join(recipe_.folder, base + ".log");
    const std::string results = join(recipe_.folder, base + ".trs");
    for (const std::string& old : {log, results}) {
      if (is_file(old)) remove_tree(old);
    }
    start(command);
    CheckDifference failed;
    if (is_file(log)) {
      const Content content = Content::of_file(log);
      content.copy_to(output_.sink());
      look_for_reports(test_, attempt_, content);
      failed = failures_in_log(content);
    }
    if (!ending_.succeeded() || !is_file(results) || !is_file(log))
      return broken_off(recipe_.harness == Harness::own_rule ? "make" : "its driver");
    Verdict verdict = verdict_in_results(read_file(results));
    if (verdict.outcome.status == Status::fail && !failed.checks.empty())
      verdict.differences.emplace_back(std::move(failed));
    return verdict;
  }

  const Test test_;
  const Attempt& attempt_;
  const AutomakeRecipe& recipe_;
  Spool output_;
  Ending ending_;
};

}  // namespace

std::string describe_automake_entry(const Test& test) {
  const auto recipe = recipe_of<AutomakeRecipe>(test);
  if (recipe.harness == Harness::own_rule) return command_text(rule_command(recipe));
  const std::string driver = recipe.harness == Harness::own_driver
                                 ? fmt::format("{} {} --", recipe.driver, recipe.driver_flags)
                                 : "";
  const std::string words = fmt::format(
      "{} {} {} {} {}", recipe.environment, driver, recipe.compiler,
      shell_quote(recipe.file.empty() ? "./" + recipe.name : recipe.file), recipe.redirect);
  return fmt::format("cd {} && export srcdir={} && {}", path_to_type(recipe.folder),
                     shell_quote(recipe.srcdir), trim(words));
}

Command automake_by_hand(const Test& test, const Attempt& attempt) {
  const auto recipe = recipe_of<AutomakeRecipe>(test);
  if (recipe.harness == Harness::own_rule)
    return recipe_command(test, attempt, recipe, rule_command(recipe));
  return recipe_command(
      test, attempt, recipe,
      {needs_shell(recipe) ? in_shell(recipe, recipe.compiler + " " + shell_quote(recipe.file))
                           : plain_words(recipe)});
}

std::optional<CaseProgram> automake_program(const Test& test, const Attempt& attempt) {
  const auto recipe = recipe_of<AutomakeRecipe>(test);
  const bool has_own_judge =
      recipe.harness == Harness::own_driver || recipe.harness == Harness::own_rule;
  if (has_own_judge || recipe.should_fail || recipe.keeps_log || !recipe.missing.empty() ||
      !recipe.compiler.empty())
    return std::nullopt;
  Texts words{recipe.file};
  if (needs_shell(recipe)) {
    words = in_shell(recipe, shell_quote(recipe.file) + R"( "$@")");
    words.push_back(recipe.shell);
  }
  EnvChanges env = recipe.env;
  env["srcdir"] = recipe.srcdir;
  CaseProgram program{absolute_path(recipe.file, recipe.folder),
                      entry_command(test, attempt, words, recipe.folder, std::move(env)),
                      {},
                      0};
  program.command.through_shell = needs_shell(recipe);
  // libtool leaves a script in the program's place.
  if (std::string real =
          fmt::format("{}/.libs/{}", folder_of(program.file), file_name(program.file));
      is_file(real))
    program.file = std::move(real);
  return program;
}

Verdict run_automake_entry(const Test& given, const Attempt& attempt) {
  auto recipe = recipe_of<AutomakeRecipe>(given);
  if (!recipe.missing.empty())
    return not_built(recipe.missing,
                     fmt::format("make -C {} check TESTS=", path_to_type(given.entry->file)));
  if (core_keys.wrap.of(given).empty()) return EntryRun(given, attempt, recipe).run();

  // A wrapper goes within the shell and the driver, where LOG_COMPILER does.
  if (recipe.harness == Harness::own_rule)
    throw Error("it cannot be wrapped, since make starts it by a rule of its own");
  recipe.compiler.insert(0,
                         wrapper_text(given, attempt, recipe_command(given, attempt, recipe, {})));
  Test test = given;
  core_keys.wrap.unset(own_settings(test));
  return EntryRun(test, attempt, recipe).run();
}

}  // namespace assay::automake
