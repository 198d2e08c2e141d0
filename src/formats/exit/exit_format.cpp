// Programs that are judged by their exit code alone. No file is one unless a setting or a flag says
// so.
#include "formats/all_formats.hpp"
#include "formats/ending.hpp"
#include "formats/launch.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "sys/spool.hpp"

namespace assay {
namespace {

constexpr int usual_skip_code = 77;

Command exit_test_command(const Test& test, const Attempt& attempt) {
  Command command = command_of(test, attempt, folder_of(test.path), {});
  if (command.argv.empty()) command.argv = own_arguments(test, command);
  return command;
}

class ExitFormat final : public Format {
 public:
  ExitFormat()
      : Format({.name = "exit",
                .optional_keys = {&core_keys.command, &core_keys.exit},
                .travels = FormatFacts::Travels::anywhere}) {}

  Verdict run(const Test& given, const Attempt& attempt) const override {
    Test test = given;
    if (!core_keys.skip_exit.is_set(*test.settings) &&
        core_keys.exit.of(test).code != usual_skip_code)
      core_keys.skip_exit.set(own_settings(test), usual_skip_code);
    Spool output(attempt.stem + ".out");
    const Ending ending =
        run_with_pipes(test, attempt, exit_test_command(test, attempt), {.out = output.sink()});
    Verdict verdict = ending_verdict(test, ending).value_or(verdict_of(Status::pass));
    add_process_notes(verdict, test, ending);

    settle_output(verdict, attempt, output);
    return verdict;
  }

  std::optional<Command> by_hand(const Test& test, const Attempt& attempt) const override {
    return exit_test_command(test, attempt);
  }
};

}  // namespace

const Format& exit_format() {
  static const ExitFormat instance;
  return instance;
}

}  // namespace assay
