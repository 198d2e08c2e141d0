#include "formats/test_process.hpp"

#include "diagnosis/hang.hpp"
#include "diagnosis/witness.hpp"
#include "formats/errand.hpp"
#include "formats/views.hpp"
#include "formats/wrapping.hpp"

namespace assay {
namespace {

bool looks_for_reports(const Test& test, const Attempt& attempt) {
  return attempt.witness != nullptr && core_keys.sanitizers.of(test) != "ignore";
}

void get_ready(const Test& test, const Attempt& attempt, Command& command, Limits& limits,
               std::optional<std::string_view> input) {
  wrap_command(test, attempt, command);
  if (attempt.intercept) attempt.intercept(command, input);
  if (attempt.witness == nullptr) return;
  limits.on_timeout = [&test, &attempt](pid_t leader) {
    if (core_keys.stacks.of(test) != "never")
      attempt.witness->saw_hang(inspect_hang(leader, source_places(test)));
  };
}

// The sink then feeds the scan, and the echo, too.
void tap_into(Sink& sink, SanitizerScan* scan, const Sink& echo) {
  if (!sink) return;
  sink = [own = std::move(sink), scan, &echo](std::string_view bytes) {
    own(bytes);
    if (scan != nullptr) scan->feed(bytes);
    if (echo) echo(bytes);
  };
}

}  // namespace

Limits limits_of(const Test& test, const Attempt& attempt) {
  return {core_keys.timeout.of(test), core_keys.max_output.of(test), attempt.stop};
}

Ending run_with_pipes(const Test& test, const Attempt& attempt, Command command, Streams streams) {
  return run_with_pipes(test, attempt, std::move(command), std::move(streams),
                        limits_of(test, attempt));
}

Ending run_with_pipes(const Test& test, const Attempt& attempt, Command command, Streams streams,
                      Limits limits) {
  const bool scans = looks_for_reports(test, attempt);
  SanitizerScan out;
  SanitizerScan err;
  tap_into(streams.out, scans ? &out : nullptr, attempt.echo);
  tap_into(streams.err, scans ? &err : nullptr, attempt.echo);
  std::optional<Views::Lease> view;
  if (attempt.views != nullptr && core_keys.isolate.of(test)) view.emplace(attempt, test, command);
  get_ready(test, attempt, command, limits, streams.in);
  const Ending ending =
      attempt.visit != nullptr
          ? run_piped_on_target(test, attempt, std::move(command), streams, limits)
          : run_piped(command, streams, limits);
  if (view) view->ended(ending);
  if (attempt.witness == nullptr) return ending;
  attempt.witness->saw(ending);
  attempt.witness->saw(std::move(out).finish());
  attempt.witness->saw(std::move(err).finish());
  return ending;
}

FileEnding run_with_files(const Test& test, const Attempt& attempt, Command command,
                          const OutputFiles& files, Limits limits) {
  get_ready(test, attempt, command, limits, std::nullopt);
  FileEnding run = attempt.visit != nullptr
                       ? run_to_files_on_target(test, attempt, std::move(command), files, limits)
                       : run_to_files(command, files, limits);
  if (attempt.witness != nullptr) attempt.witness->saw(run.ending);
  if (run.ending.kind == Ending::Kind::flooded) return run;
  // One of its reference's size has no report that the reference lacks, or else will be shown as a
  // diff.
  const bool is_as_expected =
      files.expected_size == run.out.size() && core_keys.sanitizers.of(test) != "fail";
  if (!is_as_expected) look_for_reports(test, attempt, run.out);
  if (run.err) look_for_reports(test, attempt, *run.err);
  return run;
}

void look_for_reports(const Test& test, const Attempt& attempt, const Content& output) {
  if (!looks_for_reports(test, attempt)) return;
  SanitizerScan scan;
  output.copy_to([&](std::string_view bytes) { scan.feed(bytes); });
  attempt.witness->saw(std::move(scan).finish());
}

}  // namespace assay
