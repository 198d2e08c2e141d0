#include "formats/board/expected.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "boards/board.hpp"
#include "formats/ending.hpp"
#include "formats/judge.hpp"
#include "formats/launch.hpp"
#include "match/console.hpp"
#include "match/matcher.hpp"
#include "settings/core_keys.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::board {
namespace {

constexpr std::uint64_t largest_expected_file = 64 * mebibyte;

std::string host_output(const Member& member, const Attempt& attempt) {
  std::string script = member.steps.front();
  if (member.steps.size() > 1) Content(script_of(member)).save_as(script = attempt.stem + ".py");
  Test test = member.test;
  Settings& settings = own_settings(test);
  for (const AnyKey* key : std::initializer_list<const AnyKey*>{
           &core_keys.command, &core_keys.exit, &core_keys.exit_line, &core_keys.skip_exit,
           &core_keys.terminal})
    key->unset(settings);
  core_keys.max_output.set(settings, largest_board_output);
  Command command = command_of(test, attempt, start_folder(), {{"PYTHONIOENCODING", "utf-8"}});
  command.argv = {"python3", "-BS", script};
  std::string output;
  std::string errors;
  const Ending ending =
      run_piped(command, {appending_to(output), appending_to(errors)}, limits_of(test, attempt));
  const std::optional<Verdict> verdict = ending_verdict(test, ending);
  if (!verdict) return output;
  if (ending.kind == Ending::Kind::stopped) throw Stopped();
  throw Error(fmt::format("the host's Python gave no expected value: {}{}{}",
                          verdict->outcome.message, errors.empty() ? "" : ": ",
                          clip(last_line(errors), 300)));
}

std::string stored_value(const Member& member, const Content* file) {
  if (member.expects == Member::Expects::value) return member.expected_value;
  if (file == nullptr) return {};
  if (file->size() > largest_expected_file) {
    throw Error(fmt::format("cannot read {}: it is over the limit of {}",
                            shown_path(member.expected_file), size_text(largest_expected_file)));
  }
  return file->read(0, file->size());
}

}  // namespace

Expected::Expected(const Member& member, const Attempt& attempt)
    : member_(member), attempt_(attempt), expectation_(member.expectation()) {
  if (member.expects == Member::Expects::host) {
    text_ = std::async(std::launch::async, [&] { return host_output(member, attempt); });
    return;
  }
  if (member.expects == Member::Expects::file) file_.emplace(expectation_);
  const std::string path = file_ ? file_->candidates().front().reference : member.expected_file;
  const Content* file = file_ ? file_->content_of(path) : nullptr;
  text_ = std::async(std::launch::deferred, [&member, file] { return stored_value(member, file); });
  if (expectation_.rules.regex)
    patterns_.emplace(Content(text()), project_path(member.test, path), expectation_.rules);
}

bool Expected::is_open_ended() const {
  return patterns_ && !patterns_->patterns().empty() &&
         patterns_->patterns().back().takes_anything();
}

bool Expected::foresees(std::string_view traceback) const {
  if (member_.expects == Member::Expects::host) return false;
  const std::vector<ConsoleLine> lines = console_lines(traceback);
  if (lines.empty()) return false;
  const std::string& last = lines.back().text;
  if (!patterns_) {
    return std::ranges::any_of(console_lines(text()), [&](const ConsoleLine& line) {
      return compare({Content(std::string(trim_right(line.text))), Content(last)},
                     expectation_.rules)
          .matches;
    });
  }
  // `########.*` says no more about an exception than `########` does.
  return std::ranges::any_of(patterns_->patterns(), [&](const LinePattern& pattern) {
    return (pattern.matches(last) || pattern.matches(last + " ")) &&
           !(pattern.repeats && pattern.matches(lines.front().text));
  });
}

bool Expected::matches(std::string output) const {
  const Content actual(std::move(output));
  return patterns_ ? patterns_->walk(actual).matches
                   : compare({Content(text()), actual}, expectation_.rules).matches;
}

Verdict Expected::judge(const std::string& output) const {
  const Content actual(tidy_console(output));
  const std::string copy = attempt_.stem + ".out";
  if (file_) return judge_file(member_.test, *file_, actual, copy);
  if (is_absent()) {
    Verdict verdict = verdict_of(Status::pass);
    verdict.notes.push_back(
        fmt::format("nothing was compared: there is no {}", file_name(member_.expected_file)));
    return verdict;
  }
  return judge_against(
      Content(text()),
      member_.expects == Member::Expects::host ? "the host's Python" : R"("exp-value")",
      expectation_.rules, {actual, copy, attempt_.stem + ".diff"});
}

}  // namespace assay::board
