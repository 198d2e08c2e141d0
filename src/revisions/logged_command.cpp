#include "revisions/logged_command.hpp"

#include <fmt/format.h>

#include "sys/run_to_files.hpp"
#include "sys/spool.hpp"

namespace assay {

std::optional<CommandFailure> run_logged(const Command& command, const std::string& log,
                                         const Limits& limits) {
  std::optional<CommandFailure> failure;
  try {
    const FileEnding run = run_to_files(command, {log}, limits);
    if (!run.ending.succeeded())
      failure = {ending_text(run.ending), excerpt_of("its log", run.out, log)};
    if (run.ending.kind == Ending::Kind::timed_out)
      failure->reason += fmt::format(" after {:g}s", limits.timeout);
  } catch (const Error& error) {
    failure = {error.what()};
  }
  if (limits.stop.stop_requested()) throw Error("interrupted");
  return failure;
}

}  // namespace assay
