#include "formats/atf/atf_run.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cases/framework.hpp"
#include "formats/atf/judging.hpp"
#include "formats/atf/keys.hpp"
#include "formats/atf/metadata.hpp"
#include "formats/atf/requirements.hpp"
#include "formats/build_entry.hpp"
#include "sys/file.hpp"
#include "sys/mounts.hpp"
#include "sys/path.hpp"

namespace assay::atf {
namespace {

constexpr double clean_up_seconds = 60;
constexpr mode_t folder_mode = 0755;

// Those of the key `args` that are `-v KEY=VALUE` are variables too. The others are left in
// `words`.
KyuaConfig config_of(const Test& test, const AtfRecipe& recipe, Texts& words) {
  NamedTexts given = atf_keys.variables.of(test);
  const Texts& arguments = core_keys.arguments.of(test);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!arguments[i].starts_with("-v")) {
      words.push_back(arguments[i]);
      continue;
    }
    const std::string pair =
        arguments[i] == "-v" && i + 1 < arguments.size() ? arguments[++i] : arguments[i].substr(2);
    for (auto& [name, value] : parse_kyua_variable(pair)) given[name] = std::move(value);
  }
  return config_for(recipe, given);
}

// It lies outside the project, as Kyua's does, so that another user can reach it.
class WorkFolder {
 public:
  WorkFolder() {
    if (chmod(top_.c_str(), folder_mode) != 0 || mkdir(path.c_str(), 0) != 0 ||
        chmod(path.c_str(), folder_mode) != 0)
      throw_errno("make the folder", path);
  }
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder() {
    unlink(result.c_str());
    if (rmdir(path.c_str()) != 0 || rmdir(top_.c_str()) != 0) remove_unmounted(top_);
  }

  void give_to(const Account& account) const {
    for (const std::string& folder : {top_, path}) {
      if (chown(folder.c_str(), account.user, account.group) != 0) throw_errno("hand over", folder);
    }
  }

 private:
  const std::string top_ = make_temporary_folder();

 public:
  const std::string path = top_ + "/work";
  const std::string result = top_ + "/result";
  const std::string out = top_ + "/out";
  const std::string err = top_ + "/err";
};

// The C libraries write "FILE:LINE: WHAT" as the reason, or after this mark for a check.
std::vector<Assertion> assertions_in(std::string_view reason, std::string_view output) {
  std::vector<Assertion> found;
  for (std::string_view line : split_words(output, "\n")) {
    if (auto check = consume(line, "*** Check failed: ") ? assertion_at(line, ": ") : std::nullopt)
      found.push_back(std::move(*check));
  }
  if (auto required = assertion_at(reason, ": ")) found.push_back(std::move(*required));
  return found;
}

// The reason is the same for every atf-check that fails. Its output has the command, and the diff.
std::string failed_command_in(std::string_view output) {
  const std::size_t start = output.rfind("Executing command [");
  std::string lines;
  for (const std::string_view line : split_lines(output.substr(std::min(start, output.size())))) {
    const bool is_change =
        line.find_first_of("+-") == 0 && !line.starts_with("+++ ") && !line.starts_with("--- ");
    if (lines.empty() || is_change || line.starts_with("Fail: ")) lines += line;
  }
  return std::string(trim(lines));
}

class AtfRun {
 public:
  AtfRun(const Test& test, const Attempt& attempt, const AtfRecipe& recipe)
      : test_(with_harness_timeout(
            test,
            std::strtod(std::string(property_of(recipe.properties, "timeout")).c_str(), nullptr))),
        attempt_(attempt),
        recipe_(recipe),
        output_(attempt.stem + ".out"),
        command_(atf_command(test, attempt, recipe, folder_.path)) {}

  Verdict run() {
    Texts others;
    const KyuaConfig config = config_of(test_, recipe_, others);
    command_.exchange.folders = {std::string(folder_of(folder_.path)), folder_.path};
    command_.exchange.bring_back(folder_.result);
    const std::unique_ptr<TestMachine> machine = machine_of(test_, attempt_, command_);
    if (std::string reason = unmet_requirement(recipe_, config, *machine); !reason.empty())
      return verdict_of(Status::skip, std::move(reason));
    command_.account = account_for(recipe_, config, *machine);
    if (command_.account && attempt_.visit == nullptr) folder_.give_to(*command_.account);
    Verdict verdict = recipe_.interface == Interface::atf ? run_case() : run_program();
    if (recipe_.interface == Interface::atf &&
        property_of(recipe_.properties, "has_cleanup") == "true")
      clean_up(verdict);
    const std::string reason = verdict.outcome.message;
    add_process_notes(verdict, test_, ending_);
    settle_output(verdict, attempt_, output_);
    verdict.outcome.message = reason;
    return verdict;
  }

 private:
  // Its output goes to files, as under Kyua: a daemon that it leaves may still print, and no
  // one waits for that. Unless there is an `out`, both streams go to one.
  Ending start(const Texts& words, Limits limits, const Sink& out = {}) {
    limits.timeout_signal = SIGKILL;
    limits.ends_group = true;
    const FileEnding run =
        run_with_files(test_, attempt_, with_arguments(command_, words),
                       {.out = folder_.out, .err = out ? folder_.err : "", .echo = attempt_.echo},
                       std::move(limits));
    if (out) run.out.copy_to(out);
    run.out.copy_to(output_.sink());
    if (run.err) run.err->copy_to(output_.sink());
    unlink(folder_.out.c_str());
    return run.ending;
  }

  Verdict run_case() {
    ending_ = start({"-r" + folder_.result, recipe_.case_name}, limits_of(test_, attempt_));
    const std::optional<Content> result =
        is_file(folder_.result) ? Content::if_present(folder_.result) : std::nullopt;
    Verdict verdict = verdict_on_result(
        result ? std::optional(result->read(0, std::min(result->size(), mebibyte))) : std::nullopt,
        ending_, abnormal_verdict(test_, ending_, Cause::protocol));
    if (contains(verdict.outcome.message, "atf-check failed"))
      verdict.traits.push_back(failed_command_in(output_.end()));
    if (verdict.outcome.cause == Cause::check)
      add_assertions(verdict, assertions_in(verdict.outcome.message, output_.end()),
                     {std::string(folder_of(recipe_.program))});
    return verdict;
  }

  Verdict run_program() {
    KyuaTap tap;
    const Sink to_tap = [&](std::string_view bytes) { tap.add(bytes); };
    ending_ = start({}, limits_of(test_, attempt_),
                    recipe_.interface == Interface::tap ? to_tap : Sink());
    if (auto abnormal = abnormal_verdict(test_, ending_, Cause::protocol))
      return std::move(*abnormal);
    if (recipe_.interface == Interface::tap) return tap.finish(ending_.code);
    return ending_.code == 0 ? verdict_of(Status::pass)
                             : failure(Cause::exit_code, exit_code_text(ending_.code));
  }

  // It runs to its end after Ctrl-C too.
  void clean_up(Verdict& verdict) {
    const Ending ending =
        start({recipe_.case_name + ":cleanup"},
              {.timeout = clean_up_seconds, .max_output = core_keys.max_output.of(test_)});
    if (ending.succeeded()) return;
    std::string problem = "its clean-up routine " + ending_text(ending);
    if (is_unwell(verdict.outcome.status)) {
      verdict.traits.push_back(problem);
      verdict.notes.push_back(std::move(problem));
    } else {
      verdict = failure(Cause::setup, std::move(problem));
    }
    verdict.broke_down = true;
  }

  const Test test_;
  const Attempt& attempt_;
  const AtfRecipe& recipe_;
  const WorkFolder folder_;
  Spool output_;
  Command command_;
  Ending ending_;
};

}  // namespace

Command atf_command(const Test& test, const Attempt& attempt, const AtfRecipe& recipe,
                    const std::string& folder) {
  EnvChanges env{{"HOME", folder}, {"TMPDIR", folder}, {"TZ", "UTC"}};
  for (const char* name : {"LANG", "LC_ALL", "LC_COLLATE", "LC_CTYPE", "LC_MESSAGES", "LC_MONETARY",
                           "LC_NUMERIC", "LC_TIME"})
    env[name] = std::nullopt;
  Texts words{recipe.program};
  const KyuaConfig config = config_of(test, recipe, words);
  if (recipe.interface == Interface::atf) env["__RUNNING_INSIDE_ATF_RUN"] = "internal-yes-value";
  for (const auto& [name, value] : config.variables) {
    if (recipe.interface == Interface::atf) {
      words.push_back(fmt::format("-v{}={}", name, value));
    } else {
      env["TEST_ENV_" + name] = value;
    }
  }
  Command command = entry_command(test, attempt, std::move(words), folder, std::move(env));
  command.umask = S_IWGRP | S_IWOTH;
  return command;
}

Verdict run_atf_entry(const Test& test, const Attempt& attempt) {
  const auto recipe = recipe_of<AtfRecipe>(test);
  if (recipe.problem) throw Error(*recipe.problem);
  if (recipe.case_name.empty()) throw Error("its cases have not been listed");
  return AtfRun(test, attempt, recipe).run();
}

}  // namespace assay::atf
