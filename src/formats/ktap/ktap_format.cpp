// Programs and saved logs that speak the kernel's TAP, and installed kselftest folders.
#include "formats/all_formats.hpp"
#include "formats/ending.hpp"
#include "formats/ktap/kselftest.hpp"
#include "formats/launch.hpp"
#include "formats/script.hpp"
#include "ktap/verdict.hpp"
#include "settings/core_keys.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::ktap {
namespace {

bool is_kselftest(const Test& test) { return test.entry && !test.entry->text.empty(); }

// It has no arguments if the file is a log. A log may hold null bytes, or come from a disk on which
// every file is executable.
Command ktap_command(const Test& test, const Attempt& attempt) {
  Command command = command_of(test, attempt, folder_of(test.path), {});
  if (!command.argv.empty()) return command;
  const std::string start = Content::of_file(test.path).read(0, 8);
  if (start.starts_with("\177ELF") || without_bom(start).starts_with("#!"))
    command.argv = own_arguments(test, command);
  return command;
}

Verdict judge_log(const Test& test, const Attempt& attempt) {
  KtapReader reader(Rules::ktap);
  const Content log = Content::of_file(test.path);
  log.copy_to([&](std::string_view bytes) { reader.feed(bytes); });
  Test exitless = test;
  core_keys.exit.unset(own_settings(exitless));
  Verdict verdict = verdict_on_ktap(reader.finish(), Rules::ktap, exitless, {});
  if (log.size() != 0 && attempt.shows_output_after(verdict))
    add_ktap_output(verdict, attempt, excerpt_of("log", log, ""));
  return verdict;
}

Verdict judge_program(const Test& test, const Attempt& attempt, Command command) {
  KtapReader reader(Rules::ktap);
  Spool out(attempt.stem + ".out");
  Spool err(attempt.stem + ".err");
  const Sink sink = [&](std::string_view bytes) {
    reader.feed(bytes);
    out.add(bytes);
  };
  const Ending ending = run_with_pipes(test, attempt, std::move(command),
                                       {sink, err.sink(), [&] { return reader.is_short(); }});
  Verdict verdict = verdict_on_ktap(reader.finish(), Rules::ktap, test, ending);
  add_process_notes(verdict, test, ending);
  if (!attempt.shows_output_after(verdict)) return verdict;
  if (!out.empty()) add_ktap_output(verdict, attempt, out.save("standard output"));
  if (!err.empty()) verdict.differences.emplace_back(err.save("standard error"));
  return verdict;
}

class KtapFormat final : public BuildFormat {
 public:
  KtapFormat()
      : BuildFormat({.name = "ktap",
                     .optional_keys = {&core_keys.command, &core_keys.exit},
                     .travels = FormatFacts::Travels::anywhere}) {}

  Role role_of(const FoundFile& folder) const override {
    return folder.beside(kselftest_list) ? Role::top : Role::none;
  }
  std::string_view top_file() const override { return kselftest_list; }
  Files files() const override { return Files::are_tests; }

  std::unique_ptr<BuildFolder> open(const std::string& folder, const std::string& /*flavour*/,
                                    const Warn& /*warn*/) const override {
    return open_kselftests(folder);
  }

  // What a kernel is made of is unknown.
  bool reads(const Test& test, std::span<const std::string> paths) const override {
    return is_kselftest(test) && !paths.empty();
  }
  std::vector<std::string> inputs(const Test& test) const override {
    return is_kselftest(test) ? Texts{} : named_inputs(test);
  }

  Verdict run(const Test& test, const Attempt& attempt) const override {
    if (is_kselftest(test)) return run_kselftest(test, attempt);
    Command command = ktap_command(test, attempt);
    return command.argv.empty() ? judge_log(test, attempt)
                                : judge_program(test, attempt, std::move(command));
  }

  std::string why_only_once(const Test& test) const override {
    return is_kselftest(test) ? "it may change the state of the kernel" : "";
  }

  std::optional<Command> by_hand(const Test& test, const Attempt& attempt) const override {
    const Command command =
        is_kselftest(test) ? kselftest_command(test, attempt) : ktap_command(test, attempt);
    return command.argv.empty() ? std::nullopt : std::optional(command);
  }
};

}  // namespace
}  // namespace assay::ktap

const assay::Format& assay::ktap_format() {
  static const ktap::KtapFormat instance;
  return instance;
}
