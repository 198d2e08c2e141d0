#include "formats/errand.hpp"

#include <algorithm>
#include "diagnosis/witness.hpp"
#include "formats/baggage.hpp"
#include "settings/target_keys.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

Errand errand_for(const Test& test, const Attempt& attempt, Command command) {
  Errand errand{.command = std::move(command), .run_folder = attempt.visit->run_folder()};
  if (attempt.early_inputs != nullptr) errand.shared_inputs.push_back(attempt.early_inputs);
  Exchange& exchange = errand.command.exchange;
  if (!attempt.options->state_folder.empty())
    errand.left_out.push_back(real_path(attempt.options->state_folder));
  if (!attempt.stem.empty()) {
    const std::string own(folder_of(attempt.stem));
    const auto is_in_own = [&](const Exchange::Output& output) {
      return is_within(output.path, own);
    };
    // A fixture's folder is that of the whole suite.
    const bool is_fixture = attempt.stem == attempt.suite_tmp;
    if (is_folder(attempt.tmp))
      (is_fixture ? errand.places : exchange.folders).push_back(attempt.tmp);
    if (!is_fixture && (is_folder(attempt.tmp) || std::ranges::any_of(exchange.outputs, is_in_own)))
      exchange.folders.push_back(own);
    if (is_folder(attempt.suite_tmp)) errand.places.push_back(attempt.suite_tmp);
  }
  if (venue_of(test) == Venue::bare_target) add_baggage(test, errand);
  if (attempt.witness != nullptr && core_keys.stacks.of(test) != "never") {
    errand.source_places = source_places(test);
    errand.on_hang = [&attempt](std::vector<Difference> hang) {
      attempt.witness->saw_hang(std::move(hang));
    };
  }
  return errand;
}

}  // namespace

Ending run_piped_on_target(const Test& test, const Attempt& attempt, Command command,
                           const Streams& streams, const Limits& limits) {
  return attempt.visit->run(errand_for(test, attempt, std::move(command)), streams, limits);
}

FileEnding run_to_files_on_target(const Test& test, const Attempt& attempt, Command command,
                                  const OutputFiles& files, const Limits& limits) {
  Errand errand = errand_for(test, attempt, std::move(command));
  errand.output = files.piped    ? Errand::Output::pipes
                  : files.append ? Errand::Output::appended_files
                                 : Errand::Output::files;
  for (const auto& [name, value] : errand.command.env) {
    if (value != files.out) continue;
    errand.out_name = files.out;
    errand.command.exchange.folders.emplace_back(folder_of(files.out));
  }
  const Fd out = create_file(files.out);
  const Fd err = files.err.empty() ? Fd() : create_file(files.err);
  const Streams streams{.out = writing_to(out, files.out),
                        .err = err ? writing_to(err, files.err) : Sink()};
  const Ending ending = attempt.visit->run(errand, streams, limits);
  return {ending, Content::of_file(files.out),
          err ? std::optional(Content::of_file(files.err)) : std::nullopt};
}

std::optional<std::string> ask_target(const Test& test, const Attempt& attempt, Command like,
                                      std::string script) {
  constexpr double longest_answer = 60;
  like.set_script(std::move(script));
  like.exchange.outputs.clear();
  std::string out;
  const Ending ending = run_piped_on_target(test, attempt, std::move(like),
                                            {appending_to(out), [](std::string_view /*bytes*/) {}},
                                            {longest_answer, mebibyte, attempt.stop});
  if (ending.kind != Ending::Kind::exited)
    throw Error("a question to the target " + ending_text(ending));
  return ending.code == 0 ? std::optional(std::string(trim(out))) : std::nullopt;
}

}  // namespace assay
