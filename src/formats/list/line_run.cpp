#include "formats/list/line_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/ending.hpp"
#include "formats/judge.hpp"
#include "formats/list/keys.hpp"
#include "formats/list/line.hpp"
#include "formats/views.hpp"
#include "match/sound.hpp"
#include "model/placeholders.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::list {
namespace {

constexpr std::string_view coffee_mark = "%CD";
constexpr double approximate_bound = 0.0001;

std::string input_folder(const Test& test) {
  const std::string& cwd = core_keys.cwd.of(test);
  return cwd.empty() ? default_input_folder(folder_of(test.path)) : expand_path(cwd, test);
}

std::string coffee_folder(const Test& test) {
  std::string folder = expand_path(list_keys.coffee.of(test), test);
  if (!is_folder(folder))
    throw Error(fmt::format("coffee-dir {}: no such folder", shown_path(folder)));
  return folder;
}

std::string with_coffee(std::string_view command, const Test& test) {
  std::string script;
  for (std::size_t at = command.find(coffee_mark); at != std::string_view::npos;
       at = command.find(coffee_mark)) {
    script += command.substr(0, at);
    script += quoted_after(script, coffee_folder(test));
    command.remove_prefix(at + coffee_mark.size());
  }
  return script += command;
}

// The program gets its whole path, so that neither PATH nor the shell's own `echo` or `test` can
// stand in for it.
std::string with_prefix(std::string command, const std::string& bin) {
  const ShellWord word = program_of(command);
  const std::string program = fmt::format("{}/{}", bin, word.text);
  if (!is_executable(program))
    throw Error(fmt::format("there is no program {} in {}", word.text, shown_path(bin)));
  return command.replace(word.begin, word.end - word.begin, shell_quote(program));
}

// Such a line would be judged by its exit code alone, and so would pass whatever it wrote.
void refuse_spaces_for_tab(std::string_view command, const std::string& folder) {
  const std::vector<ShellWord> words = shell_words(command);
  if (words.size() < 2 || words.back().is_operator) return;
  const ShellWord& last = words.back();
  const ShellWord& before = words[words.size() - 2];
  const std::string path = absolute_path(last.text, folder);
  if (before.is_operator || is_within(path, "/dev") || is_folder(path)) return;
  const bool among_answers = equal_nocase(file_name(folder_of(path)), "answers");
  const bool apart_from_inputs = among_answers || !is_within(path, absolute_path(".", folder));
  // An answer that is yet to be accepted shows only by its extension.
  const std::string_view extension = extension_of(last.text);
  const bool could_be_answer = stem_of(last.text) != "out" &&
                               (is_file(path) || (extension.size() > 1 && is_letter(extension[1])));
  const bool after_gap = last.begin > before.end + 1;
  if (apart_from_inputs ? after_gap || names_file(command, "out.", true)
                        : after_gap && could_be_answer) {
    throw Error(fmt::format(
        "spaces stand before {} where a tab should; if that is no answer, end the line with ;",
        last.text));
  }
}

std::string output_name(const ListLine& line) {
  const std::string name = fmt::format("out{}", extension_of(line.answer));
  return !names_file(line.command, name) && names_file(line.command, lower(name)) ? lower(name)
                                                                                  : name;
}

Verdict judge_line(const Test& test, const Attempt& attempt, const ListLine& line, Pinned& answer,
                   const std::string& path, const FileEnding& streams) {
  const Content& printed = streams.out;
  const std::string_view extension = extension_of(line.answer);
  const std::string name = output_name(line);

  if (is_file(path) && (names_file(line.command, name) || printed.size() == 0)) {
    answer.expectation.output = name;
    return judge_file(
        test, answer, Content::of_file(path),
        fmt::format("{}.{}", attempt.stem, name + (extension.empty() ? ".file" : "")));
  }
  if (names_file(line.command, name))
    return failure(Cause::mismatch, "the command wrote no " + name);
  if (printed.size() == 0 &&
      (has_audio_extension(name) || names_file(line.command, "out.", true))) {
    return failure(
        Cause::mismatch,
        fmt::format("the command wrote no output: neither {} nor standard output", name));
  }
  return judge(test, answer,
               {printed, attempt.stem + ".out", attempt.stem + ".diff", streams.out_loss})
      .verdict;
}

Verdict run_command(const Test& test, const Attempt& attempt) {
  const ListLine line = parse_line(test.entry->text);
  if (line.answer.empty()) refuse_spaces_for_tab(line.command, input_folder(test));
  if (contains(test.entry->text, coffee_mark) && list_keys.coffee.of(test).empty()) {
    return verdict_of(Status::skip, "it needs the coffee data (%CD), and no coffee-dir is set");
  }
  Command command = line_command(test, attempt);
  Views::Lease view(attempt, test, command, "out.");
  const std::string written =
      attempt.visit != nullptr ? attempt.stem + ".fetched" : join(command.cwd, output_name(line));
  if (attempt.visit != nullptr && !line.answer.empty())
    command.exchange.outputs.push_back({join(command.cwd, output_name(line)), written});
  OutputFiles paths{attempt.stem + ".out", attempt.stem + ".err"};
  std::optional<Pinned> answer;
  if (!line.answer.empty()) {
    answer.emplace(line_expectation(test, "output"));
    paths.append = !answer->expects_audio();
    paths.expected_size = names_file(line.command, "out.", true) ? 0 : answer->largest_size();
  }
  CapturedRun run = run_and_capture(test, attempt, command, paths);
  const FileEnding& files = run.files;
  view.ended(files.ending);
  Verdict verdict = run.verdict ? std::move(*run.verdict)
                    : answer    ? judge_line(test, attempt, line, *answer, written, files)
                                : verdict_of(Status::pass);
  if (run.unless_compared &&
      std::ranges::count(verdict.recordings, "output", &Recording::name) == 0) {
    verdict = std::move(*run.unless_compared);
  }
  if (answer && verdict.recordings.empty() && !verdict.spoils_retries) {
    if (auto changed = changed_reference(test, *answer, attempt.stem + ".reference"))
      add_verdict(verdict, std::move(*changed));
  }
  if (answer && run.verdict) {
    const std::optional<Content> file =
        is_file(written) ? Content::if_present(written) : std::nullopt;
    note_unjudged_output(verdict, answer->expectation.rules, file ? *file : files.out);
  }
  if (attempt.visit != nullptr) remove_tree(written);
  add_process_notes(verdict, test, files.ending);

  const bool compared = std::ranges::count(verdict.recordings, paths.out, &Recording::output) != 0;
  settle_stream(verdict, attempt, files.ending,
                {"standard output", files.out, paths.out, compared});
  settle_stream(verdict, attempt, files.ending, {"standard error", *files.err, paths.err});
  return verdict;
}

}  // namespace

std::string default_input_folder(std::string_view list_folder) {
  std::string folder = join(list_folder, "input");
  return is_folder(folder) ? std::move(folder) : std::string(list_folder);
}

Command line_command(const Test& test, const Attempt& attempt) {
  Command command = command_of(test, attempt, input_folder(test), {});
  std::string script = parse_line(test.entry->text).command;
  if (!list_keys.bin.of(test).empty()) {
    const std::string bin = expand_path(list_keys.bin.of(test), test);
    if (!program_of(script).text.starts_with(coffee_mark))
      script = with_prefix(std::move(script), bin);
    command.env["PATH"] = fmt::format("{}:{}", bin, search_path(command));
    if (!is_system_file(bin)) command.exchange.program_folder = bin;
  }
  if (contains(script, coffee_mark) && !list_keys.coffee.of(test).empty())
    command.exchange.inputs.push_back(coffee_folder(test));
  command.set_script(list_keys.coffee.of(test).empty() ? script : with_coffee(script, test));
  return command;
}

Expectation line_expectation(const Test& test, const std::string& output) {
  const ListLine line = parse_line(test.entry->text);
  const std::string answer =
      absolute_path(contains(line.answer, coffee_mark)
                        ? replace_all(line.answer, coffee_mark, coffee_folder(test))
                        : line.answer,
                    input_folder(test));
  Expectation expectation{output, {answer}, variant_file(test, answer), match_rules(test)};
  std::optional<double>& bound = expectation.rules.tolerance.abs;
  if (line.approximate && !bound) bound = approximate_bound;
  return expectation;
}

std::vector<std::string> line_inputs(const Test& test) {
  const ListLine line = parse_line(test.entry->text);
  std::vector<std::string> paths{test.path};
  for (const ShellWord& word : shell_words(line.command)) {
    if (!line.approximate || word.text != line.answer)
      paths.push_back(absolute_path(word.text, input_folder(test)));
    if (const std::size_t equals = word.text.find('='); equals != std::string::npos)
      paths.push_back(absolute_path(word.text.substr(equals + 1), input_folder(test)));
  }
  // In the view, those are not the files of the input folder.
  std::erase_if(paths, [](const std::string& path) { return stem_of(path) == "out"; });
  return paths;
}

bool line_reads(const Test& test, const std::string& path) {
  const ListLine line = parse_line(test.entry->text);
  if (is_within(path, input_folder(test)) && names_file(line.command, file_name(path))) return true;
  if (line.answer.empty() || contains(line.answer, coffee_mark)) return false;
  const Expectation expectation = line_expectation(test, {});
  const std::string answer = path.ends_with(".diff") ? path.substr(0, path.rfind('.')) : path;
  return answer == expectation.references.front() || answer == expectation.variant_reference;
}

Verdict run_line(const Test& test, const Attempt& attempt) {
  Verdict verdict;
  try {
    verdict = run_command(test, attempt);
  } catch (const Shortage&) {
    throw;
  } catch (const Error& error) {
    verdict = setup_failure(error);
  }
  if (verdict.outcome.status != Status::fail) return verdict;
  const Error placed(short_name(test, test.path), test.entry->line, test.entry->text,
                     verdict.outcome.message);
  verdict.outcome.message = placed.what();
  verdict.differences.insert(verdict.differences.begin(), placed.diagnostic());
  return verdict;
}

}  // namespace assay::list
