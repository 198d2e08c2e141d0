#include "run/test_program.hpp"

#include "cases/framework.hpp"
#include "formats/launch.hpp"
#include "formats/registry.hpp"
#include "formats/test_process.hpp"
#include "formats/wrapping.hpp"

namespace assay {
namespace {

std::optional<Command> command_by_hand(const Test& test, const Attempt& attempt) {
  const Format& format = format_named(test.format);
  if (!test.as_case) return format.by_hand(test, attempt);
  return format_named(test.as_case->framework).as_framework()->plain_command(format, test, attempt);
}

}  // namespace

void start_program_of(const Test& test, const Attempt& attempt) {
  if (!test.as_case) return format_named(test.format).start_program(test, attempt);
  run_with_pipes(test, attempt, *command_by_hand(test, attempt),
                 {[](std::string_view /*output*/) {}});
}

std::string line_to_repeat(const Test& test, Attempt attempt, const std::string& scratch) try {
  attempt.tmp = scratch;
  attempt.env.clear();  // the private display is gone by then
  std::optional<Command> command = command_by_hand(test, attempt);
  if (!command || command->argv.empty()) return {};
  wrap_command(test, attempt, *command);
  return line_to_type(*command) + (format_named(test.format).is_isolated(test)
                                       ? " # writes to the real folder, where assay uses a copy"
                                       : "");
} catch (const Error&) {
  return {};  // the test's verdict says why it cannot start
}

}  // namespace assay
