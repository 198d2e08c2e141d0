#include "formats/cram/cram_run.hpp"

#include <fmt/format.h>

#include <random>

#include "formats/cram/options.hpp"
#include "formats/cram/rewrite.hpp"
#include "formats/ending.hpp"
#include "formats/judge.hpp"
#include "formats/launch.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::cram {
namespace {

constexpr int skip_code = 80;
// Both are held in memory.
constexpr std::uint64_t largest_transcript = 64 * mebibyte;
constexpr std::uint64_t largest_output = 16 * mebibyte;

std::string new_salt() {
  static const auto own = std::random_device()();
  return fmt::format("CRAM{}.", own);
}

EnvChanges cram_environment(const Test& test, const std::string& scratch, bool preserve) {
  const std::string tmp = join(scratch, "tmp");
  EnvChanges env{{"TESTDIR", std::string(folder_of(test.path))},
                 {"TESTFILE", std::string(file_name(test.path))},
                 {"CRAMTMP", scratch},
                 {"TMPDIR", tmp},
                 {"TEMP", tmp},
                 {"TMP", tmp}};
  if (preserve) return env;
  env.insert({{"LANG", "C"},
              {"LC_ALL", "C"},
              {"LANGUAGE", "C"},
              {"TZ", "GMT"},
              {"CDPATH", ""},
              {"COLUMNS", "80"},
              {"GREP_OPTIONS", ""}});
  return env;
}

// `accept` would make the transcript worse than it is.
void doubt(Verdict& verdict, std::string reason) {
  verdict.notes.push_back(reason);
  verdict.doubt = std::move(reason);
}

class CramRun {
 public:
  CramRun(Test test, const Attempt& attempt, const Pinned& pinned, std::string_view text)
      : test_(std::move(test)),
        attempt_(attempt),
        pinned_(pinned),
        options_(options_of(test_, attempt)),
        file_(parse_cram_file(text, options_.indent, short_name(test_, test_.path))) {
    Settings& settings = own_settings(test_);
    core_keys.command.unset(settings);
    core_keys.max_output.set(settings, core_keys.max_output.of(test_, largest_output));
  }

  Verdict run() const {
    const std::string salt = new_salt();
    std::string output;
    const Ending ending = run_shell(script_of(file_, salt), output);
    // What a flood has printed is not worth its memory.
    const Rewrite rewritten =
        rewrite(file_, ending.kind == Ending::Kind::flooded ? "" : std::string_view(output), salt,
                match_rules(test_));
    Verdict verdict = verdict_on(ending, rewritten);
    add_process_notes(verdict, test_, ending);
    return verdict;
  }

 private:
  // Outside the project, or git would take the project's repository for the test's.
  Ending run_shell(std::string_view script, std::string& output) const {
    const TemporaryFolder scratch("cramtests-");
    const std::string folder = join(scratch.path(), file_name(test_.path));
    for (const std::string& path : {folder, join(scratch.path(), "tmp")}) make_folders(path);
    Command command = command_of(test_, attempt_, folder,
                                 cram_environment(test_, scratch.path(), options_.preserve_env));
    command.argv = {options_.shell};
    command.exchange.folders = {scratch.path(), folder, join(scratch.path(), "tmp")};
    if (std::string found = find_program(command); !found.empty() && attempt_.visit == nullptr)
      command.argv = {absolute_path(found)};
    command.env.try_emplace("TESTSHELL", command.argv.front());
    command.argv.insert(command.argv.end(), options_.shell_arguments.begin(),
                        options_.shell_arguments.end());
    command.argv.emplace_back("-");
    // What a child prints late counts too, as it does for cram.
    return run_with_pipes(
        test_, attempt_, std::move(command),
        {.out = appending_to(output), .expects_more = [] { return true; }, .in = script});
  }

  std::size_t line_number(std::size_t command) const { return file_.commands[command] + 1; }

  // The shell did not get past the command that it last started.
  void blame_last_command(Verdict& verdict, const Rewrite& rewritten) const {
    if (!rewritten.last_started || rewritten.reached_end) return;
    const std::size_t line = line_number(*rewritten.last_started);
    verdict.outcome.message += fmt::format(", at line {}", line);
    verdict.differences.insert(verdict.differences.begin(),
                               Error("", line, file_.lines[line - 1].raw, "").diagnostic());
  }

  Verdict verdict_on(const Ending& ending, const Rewrite& rewritten) const {
    std::optional<Verdict> abnormal = abnormal_verdict(test_, ending, Cause::mismatch);
    if (!abnormal && ending.code == skip_code)
      abnormal = verdict_of(Status::skip, exit_code_text(skip_code));
    if (abnormal && abnormal->outcome.status != Status::fail)
      return changed_reference(test_, pinned_, attempt_.stem + ".reference").value_or(*abnormal);

    Verdict verdict = judge_file(test_, pinned_, Content(rewritten.text), attempt_.stem + ".err");
    if (verdict.spoils_retries) return verdict;
    if (abnormal || rewritten.broken) {
      Verdict failed = abnormal ? std::move(*abnormal) : cut_short(ending, rewritten);
      if (verdict.outcome.cause == Cause::mismatch) {
        failed.differences = std::move(verdict.differences);
        failed.traits = std::move(verdict.traits);
      }
      blame_last_command(failed, rewritten);
      return failed;
    }
    add_notes(verdict, ending, rewritten);
    return verdict;
  }

  Verdict cut_short(const Ending& ending, const Rewrite& rewritten) const {
    const std::string missed = rewritten.first_missed
                                   ? fmt::format("the command on line {} did not run",
                                                 line_number(*rewritten.first_missed))
                                   : "the transcript did not run to its end";
    Verdict verdict = rewritten.reached_end
                          ? failure(Cause::protocol, missed)
                          : failure(Cause::exit_code, fmt::format("{}: the shell exited with {}",
                                                                  missed, ending.code));
    if (ending.code == 0)
      verdict.notes.emplace_back(
          "unless a command exits, look for one that reads standard input, redirects the shell's "
          "output, or leaves a quote or a block open");
    verdict.broke_down = rewritten.crashed;
    return verdict;
  }

  void add_notes(Verdict& verdict, const Ending& ending, const Rewrite& rewritten) const {
    if (file_.commands.empty()) {
      verdict.notes.emplace_back("nothing was checked: it has no commands");
      verdict.unacceptable = "it has no commands";
    }
    if (rewritten.first_missed) {
      verdict.notes.push_back(
          fmt::format("the command on line {} did not run", line_number(*rewritten.first_missed)));
      verdict.unacceptable = verdict.notes.back();
    }
    if (!rewritten.reached_end && ending.code != 0)
      doubt(verdict,
            fmt::format("the shell exited early with {}, which cram does not count", ending.code));
    if (verdict.outcome.status != Status::fail) return;
    if (const auto line = rewritten.doubtful_loss)
      doubt(verdict, fmt::format("line {} counts as output because of its indent, but may be meant "
                                 "as a command or as prose",
                                 *line + 1));
    verdict.notes.insert(verdict.notes.end(), rewritten.notes.begin(), rewritten.notes.end());
    verdict.broke_down = rewritten.crashed;
    for (std::size_t i = 1; i < file_.lines.size(); ++i) {
      const CramLine& line = file_.lines[i];
      if (!line.raw.starts_with('\t') || trim(line.raw).empty() ||
          file_.lines[i - 1].role == CramLine::Role::prose)
        continue;
      doubt(verdict, fmt::format("line {} is indented with a tab, and so is prose; output needs {}",
                                 i + 1, count_of(file_.indent, "space")));
      break;
    }
  }

  Test test_;
  const Attempt& attempt_;
  const Pinned& pinned_;
  CramOptions options_;
  CramFile file_;
};

}  // namespace

Expectation expectation_of(const Test& test) {
  return {.output = "output", .references = {test.path}, .rules = {.exact_line_ends = true}};
}

Verdict run_transcript(const Test& test, const Attempt& attempt) {
  if (!core_keys.input.of(test).empty())
    throw Error("a transcript takes no `stdin`: its shell reads the commands from there");
  const Pinned pinned(expectation_of(test));
  const Content* content = pinned.content_of(test.path);
  const std::string name = project_path(test, test.path);
  if (content == nullptr) throw Error(fmt::format("cannot read {}: there is no such file", name));
  if (content->size() > largest_transcript)
    throw Error(fmt::format("cannot read {}: it is over the limit of {}", name,
                            size_text(largest_transcript)));
  if (content->size() == 0) return verdict_of(Status::skip, "it is empty");
  const std::string text = content->read(0, content->size());
  return CramRun(test, attempt, pinned, text).run();
}

}  // namespace assay::cram
