// The units of Wine's test programs. No file is one unless a setting or a flag says so.
#include "cases/framework.hpp"
#include "formats/all_formats.hpp"
#include "formats/build_folder.hpp"
#include "formats/ending.hpp"
#include "formats/launch.hpp"
#include "formats/lister.hpp"
#include "formats/winetest/wine_report.hpp"
#include "settings/core_keys.hpp"
#include "sys/path.hpp"

namespace assay::winetest {
namespace {

// An entry's recipe is the word that follows the program: a unit's name, or this.
constexpr const char* list_flag = "--list";

BuildEntry entry_for(const std::string& word) {
  return {.name = word == list_flag ? "" : word, .program = ".", .recipe = word};
}

Command unit_command(const Test& test, const Attempt& attempt) {
  if (!test.entry || test.entry->text.empty())
    throw Error("a winetest test needs a program's file");
  // Without the summary there is no verdict, and it is printed only at a level above 0.
  EnvChanges env;
  if (env_value("WINETEST_DEBUG") == "0") env["WINETEST_DEBUG"] = "1";
  Command command = command_of(test, attempt, folder_of(test.path), std::move(env));
  if (command.argv.empty()) command.argv = own_arguments(test, command);
  return with_arguments(std::move(command), {test.entry->text});
}

class WinetestFormat final : public BuildFormat {
 public:
  WinetestFormat()
      : BuildFormat({.name = "winetest",
                     .optional_keys = {&core_keys.command},
                     .has_unknown_sources = true}) {}

  Role role_of(const FoundFile& /*folder*/) const override { return Role::none; }
  Files files() const override { return Files::are_opened; }

  std::unique_ptr<BuildFolder> open(const std::string& program, const std::string& /*flavour*/,
                                    const Warn& /*warn*/) const override {
    auto opened = std::make_unique<BuildFolder>(program);
    opened->entries = {entry_for(list_flag)};
    return opened;
  }

  bool holds_cases(const Test& entry) const override {
    return entry.entry && entry.entry->text == list_flag;
  }

  // The units are compiled into the program. Watching its files would also watch a wineserver that
  // it starts, and that outlives it.
  std::vector<BuildEntry> cases_of(const Test& entry, const Lister& lister) const override {
    const auto take = [](ListingReply& reply) {
      if (reply.ending.code != 0) reply.refuse(ending_text(reply.ending));
      if (units_in(reply.out).empty()) reply.refuse("named no units for --list");
      return std::move(reply.out);
    };
    std::vector<BuildEntry> entries;
    for (const std::string& unit : units_in(
             lister.ask(entry, entry.path, unit_command(entry, {}), take, Lister::Watch::nothing)))
      entries.push_back(entry_for(unit));
    return entries;
  }

  // The output goes to files, since a wineserver that the test starts would hold a pipe open.
  Verdict run(const Test& test, const Attempt& attempt) const override {
    const Command command = unit_command(test, attempt);
    const OutputFiles files{
        .out = attempt.stem + ".out", .err = attempt.stem + ".err", .echo = attempt.echo};
    const FileEnding run = run_with_files(test, attempt, command, files, limits_of(test, attempt));
    WineReport report(test.entry->text);
    run.out.copy_to([&](std::string_view bytes) { report.feed(bytes); });
    Verdict verdict = report.finish(run.ending.code, exit_problem(test, run.ending.code));
    // The exit code counts failures, so it may look like a signal or a skip.
    if (auto abnormal = abnormal_verdict(test, run.ending, Cause::protocol);
        abnormal && (run.ending.kind != Ending::Kind::exited || !report.has_failures()))
      verdict = std::move(*abnormal);
    report.add_findings(verdict, {std::string(folder_of(test.path))});
    // Some of Wine's tests crash a child on purpose.
    if (verdict.outcome.status != Status::fail &&
        contains(run.err->read(0, std::min(run.err->size(), mebibyte)), "wine: Unhandled "))
      verdict.notes.emplace_back(
          "Wine says that a child process crashed, and the unit did not mind");
    const bool explained =
        verdict.outcome.cause == Cause::check || verdict.outcome.cause == Cause::known_bug_fixed;
    const bool is_brief = explained && !verdict.differences.empty() && !attempt.keeps_output();
    settle_stream(verdict, attempt, run.ending, {"standard output", run.out, files.out, is_brief});
    if (is_brief)
      verdict.differences.emplace_back(Excerpt{.name = "standard output", .file = files.out});
    settle_stream(verdict, attempt, run.ending, {"standard error", *run.err, files.err, is_brief});
    return verdict;
  }

  std::optional<Command> by_hand(const Test& test, const Attempt& attempt) const override {
    return unit_command(test, attempt);
  }
};

}  // namespace
}  // namespace assay::winetest

const assay::Format& assay::winetest_format() {
  static const winetest::WinetestFormat instance;
  return instance;
}
