#include "formats/ktap/kselftest.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/build_entry.hpp"
#include "formats/ending.hpp"
#include "formats/launch.hpp"
#include "formats/script.hpp"
#include "ktap/verdict.hpp"
#include "settings/core_keys.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::ktap {
namespace {

constexpr double usual_kselftest_seconds = 45;
constexpr int expected_failure_code = 2;

// An entry's recipe is its line of the list: COLLECTION:TEST.
struct Kselftest {
  explicit Kselftest(const Test& test) {
    const std::string& line = test.entry->text;
    const std::size_t colon = line.find(':');
    collection = absolute_path(line.substr(0, colon), test.entry->file);
    program = absolute_path(line.substr(colon + 1), collection);
  }

  std::string collection;
  std::string program;
};

// The runner takes the last "timeout=SECONDS" of the collection's settings. 0 is none.
double timeout_in(const std::string& collection) {
  const std::string path = join(collection, "settings");
  const std::string text = text_or_nothing(path);
  double seconds = usual_kselftest_seconds;
  std::size_t number = 0;
  for (const std::string_view line : split_lines(without_bom(text))) {
    ++number;
    std::string_view value = trim(line);
    if (!consume(value, "timeout=")) continue;
    const std::vector<std::string_view> words = split_words(value, " \t\"'");
    const std::string digits(words.empty() ? "" : words.front());
    char* end = nullptr;
    seconds = std::strtod(digits.c_str(), &end);
    static const std::map<std::string_view, double> units{
        {"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}};
    const auto unit = units.find(end);
    if (digits.empty() || !is_digit(digits.front()) || unit == units.end())
      throw Error(shown_path(path), number, chomp(line), "the timeout must be a number of seconds");
    seconds *= unit->second;
  }
  return seconds;
}

// KSELFTEST_RTCTEST_ARGS holds those of rtctest.
Texts arguments_from_environment(const Command& command, std::string_view name) {
  std::string variable = "KSELFTEST_";
  for (const char c : name) {
    if (!is_space(c)) variable += is_word(c) ? static_cast<char>(std::toupper(c)) : '_';
  }
  const std::string text = env_value(command, (variable + "_ARGS").c_str()).value_or("");
  const std::vector<std::string_view> words = split_words(text);
  return {words.begin(), words.end()};
}

// Only newer runners take that exit code for an expected failure.
bool knows_expected_failures(const Test& test) {
  return contains(text_or_nothing(join(test.entry->file, "kselftest/runner.sh")), "KSFT_XFAIL");
}

class KselftestFolder final : public BuildFolder {
 public:
  explicit KselftestFolder(const std::string& folder) : BuildFolder(folder) {
    const std::string list = join(folder, kselftest_list);
    const std::string text = read_file(list);
    std::size_t number = 0;
    for (const std::string_view raw : split_lines(without_bom(text))) {
      ++number;
      const std::string line(trim(raw));
      if (line.empty()) continue;
      const std::size_t colon = line.find(':');
      if (colon == 0 || colon == std::string::npos || colon + 1 == line.size())
        throw Error(shown_path(list), number, chomp(raw), "expected COLLECTION:TEST");
      const std::string collection = line.substr(0, colon);
      // They change the state of one kernel, and their runner starts one at a time.
      entries.push_back({.name = line,
                         .short_name = collection,
                         .program = join(collection, line.substr(colon + 1)),
                         .recipe = line,
                         .ties = {.alone = true, .in_turn = true}});
    }
  }
};

}  // namespace

std::unique_ptr<BuildFolder> open_kselftests(const std::string& folder) {
  return std::make_unique<KselftestFolder>(folder);
}

Command kselftest_command(const Test& test, const Attempt& attempt) {
  // It may be meant to keep the test off this kernel.
  if (!core_keys.command.of(test).empty())
    throw Error("a kselftest is not run through a `command`");
  const Kselftest own(test);
  if (!exists(own.program))
    throw Error(fmt::format("{} is in the list, but is missing", shown_path(own.program)));
  Command command = entry_command(test, attempt, {}, folder_of(own.program), {});
  command.exchange.inputs = {own.collection, join(test.entry->file, "kselftest")};
  const std::string path = relative_path(own.program, absolute_path(command.cwd));
  if (is_executable(own.program)) {
    command.argv = arguments_from_environment(command, file_name(own.program));
    command.argv.insert(command.argv.begin(), "./" + path);
    command.script_shell = "/bin/sh";
  } else if (is_executable(join(own.collection, "ksft_runner.sh"))) {
    command.argv = {join(own.collection, "ksft_runner.sh"), "./" + path};
  } else if (const ScriptHead head = read_script_head(own.program); !head.interpreter.empty()) {
    command.argv = command_for(head, "./" + path);
  } else {
    throw Error(fmt::format("cannot start {}: it has no #! line and is not executable",
                            shown_path(own.program)));
  }
  return command;
}

Verdict run_kselftest(const Test& given, const Attempt& attempt) {
  const Test test = with_harness_timeout(given, timeout_in(Kselftest(given).collection));
  KtapReader reader(Rules::kselftest);
  Spool output(attempt.stem + ".out");
  const Sink sink = [&](std::string_view bytes) {
    reader.feed(bytes);
    output.add(bytes);
  };
  const Ending ending =
      run_with_pipes(test, attempt, kselftest_command(test, attempt),
                     {.out = sink, .expects_more = [&] { return reader.is_short(); }});
  Verdict verdict = verdict_on_ktap(reader.finish(), Rules::kselftest, test, ending);
  if (is_ordinary_failure(verdict) && ending.code == expected_failure_code &&
      knows_expected_failures(test)) {
    expect_failure(verdict, "XFAIL");
    verdict.differences.clear();
  }
  add_process_notes(verdict, test, ending);
  if (verdict.outcome.message == exit_code_text(ending.code) &&
      verdict.outcome.status == Status::skip) {
    settle_output(verdict, attempt, output);
  } else if (!output.empty() && attempt.shows_output_after(verdict)) {
    add_ktap_output(verdict, attempt, output.save("output"));
  }
  return verdict;
}

}  // namespace assay::ktap
