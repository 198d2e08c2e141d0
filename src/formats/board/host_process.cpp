// The protocol host-process: a program on this machine.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "boards/raw_repl.hpp"
#include "formats/board/protocol.hpp"
#include "formats/ending.hpp"
#include "formats/launch.hpp"
#include "settings/core_keys.hpp"
#include "sys/path.hpp"
#include "sys/spool.hpp"

namespace assay::board {

void run_on_host(const MemberContext& context, MemberOutput& run) {
  const Member& member = context.member;
  Test test = with_board_output_limit(member.test);
  core_keys.command.unset(own_settings(test));
  Command command =
      command_of(test, context.attempt, start_folder(), {{"TEST_DIR", member.folder}});
  const std::string line = fmt::to_string(fmt::join(member.steps, " "));
  if (trim(line).empty()) throw Error("its command is empty");
  if (member.shell) {
    command.set_script(line);
  } else {
    for (const std::string_view word : split_words(line)) command.argv.emplace_back(word);
  }

  Spool errors(context.attempt.stem + ".err");
  context.start();
  const Ending ending = run_with_pipes(test, context.attempt, std::move(command),
                                       {appending_to(run.output), errors.sink()});
  run.verdict = ending_verdict(test, ending);
  if (!errors.empty()) run.extras.emplace_back(errors.save("standard error"));
}

}  // namespace assay::board
