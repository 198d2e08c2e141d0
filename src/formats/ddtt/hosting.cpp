#include "formats/ddtt/hosting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/ddtt/keys.hpp"
#include "formats/ddtt/protocol/request.hpp"
#include "formats/ending.hpp"
#include "formats/launch.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "sys/search_list.hpp"

namespace assay::ddtt {

Search search_for(const Test& test) {
  Search search{.root = test.settings->root, .installed = device_folder()};
  for (const std::string& folder : ddtt_keys.lib_path.of(test)) {
    search.lib_path.push_back(expand_path(folder, test));
  }
  return search;
}

Ending run_host(const Test& test, const Attempt& attempt, std::string log_folder, Ledger& ledger,
                Spool& output) {
  static const std::string host =
      absolute_path("/proc/self/exe/../../libexec/assay/assay-ddtt-host");
  const Settings& settings = *test.settings;
  Command command =
      command_of(test, attempt, folder_of(test.path), {{"ASSAY_START_DIR", start_folder()}});
  if (!command.argv.empty()) throw Error("a DDTT script is not run through a `command`");
  const Request request{.ledger = ledger.id(),
                        .ledger_file = attempt.visit != nullptr ? attempt.stem + ".ledger" : "",
                        .file = test.path,
                        .root = settings.root,
                        .log_folder = std::move(log_folder),
                        .max_log = core_keys.max_output.of(settings),
                        .tolerance = core_keys.tolerance.of(settings),
                        .log_passes = ddtt_keys.log_passes.of(settings),
                        .interactive = attempt.options->interactive,
                        .lib_path = search_for(test).lib_path,
                        .device_folder = device_folder(),
                        .writable = ddtt_keys.writable.of(settings),
                        .answers = ddtt_keys.answers.of(settings)};
  command.argv = to_arguments(request);
  command.argv.insert(command.argv.begin(), host);
  if (!request.lib_path.empty()) {
    // The library under test, which the stubs link to, must not lose to an installed copy.
    std::vector<std::string> folders = request.lib_path;
    for (std::string& folder : folders) folder = search_list_entry(folder);
    const std::string others = env_value(command, "LD_LIBRARY_PATH").value_or("");
    if (!others.empty()) folders.push_back(others);
    command.env["LD_LIBRARY_PATH"] = fmt::to_string(fmt::join(folders, ":"));
  }
  if (attempt.visit != nullptr) {
    command.exchange.bring_back(request.log_folder);
    command.exchange.bring_back(request.ledger_file);
  }
  const Ending ending = run_with_pipes(test, attempt, std::move(command), {.out = output.sink()});
  if (const auto saved =
          attempt.visit != nullptr ? Content::if_present(request.ledger_file) : std::nullopt) {
    remove_tree(request.ledger_file);
    ledger.restore(saved->read(0, saved->size()));
  }
  return ending;
}

}  // namespace assay::ddtt
