#include "formats/ddtt/host/host.hpp"

#include <fmt/format.h>

#include <deque>
#include <latch>
#include <thread>

#include "formats/ddtt/host/culprit.hpp"
#include "formats/ddtt/host/interpreter.hpp"
#include "formats/ddtt/host/linker.hpp"
#include "sys/command.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::ddtt {
namespace {

static_assert(most_threads < Ledger::most_activities);

class ScriptHost {
 public:
  explicit ScriptHost(const Request& request)
      : request_(request),
        search_{request.root, request.lib_path, request.device_folder},
        ledger_(request.ledger),
        activity_(ledger_.new_activity()) {}

  void run() {
    try {
      load_and_run();
    } catch (const Error& error) {
      refuse(error);
    }
    activity_.doing.set("after the script's end, in a library's exit handler");
    ledger_.set_complete();
  }

 private:
  void refuse(const Error& error) {
    // Many functions may name one missing library.
    if (refusals_.insert(error.diagnostic().message).second) {
      ledger_.add_failure([&] { return setup_failure(error); });
    }
  }

  void load_and_run() {
    const bool only_check = request_.log_folder.empty();
    Reader reader = search_.reader([](const std::string& name) { return env_value(name.c_str()); });
    const SourceFile file = search_.read(request_.file);
    if (only_check && ends_with_nocase(request_.file, ".gra")) {
      const Grammar grammar = parse_grammar(file, {}, reader);
      for (const Function* function : grammar.own()) load(*function);
      return;
    }
    const Script script = parse_script(file, reader);
    for (const Statement* call : first_calls(script)) load(*call->function);
    if (only_check || !refusals_.empty()) return;
    run_threads(script);
  }

  void load(const Function& function) try {
    activity_.doing.set(
        fmt::format("while loading {} for {}", function.library, to_string(function.place)));
    callables_[&function] = link(function, search_, [this](std::string_view note) {
      if (notes_.emplace(note).second) ledger_.add_note(std::string(note));
    });
  } catch (const Error& error) {
    refuse(error);
  }

  LogFile& log_named(const std::string& name) {
    if (const auto found = logs_.find(lower(name)); found != logs_.end()) return found->second;
    const std::string path = join(request_.log_folder, name);
    Fd file = create_file(path);
    Backlog& backlog =
        ledger_.new_log({.name = "log " + name, .file = path, .kind = Excerpt::Kind::log});
    return logs_.try_emplace(lower(name), std::move(file), backlog, request_.max_log).first->second;
  }

  void run_threads(const Script& script) {
    activity_.doing.set({});
    std::deque<ThreadReporter> reporters;
    for (const Thread& thread : script.threads) {
      reporters.emplace_back(reporters.size() + 1, log_named(thread.log), ledger_,
                             request_.log_passes);
    }
    watch_for_exit();
    std::latch start(std::ssize(reporters));
    // Not jthreads: if one cannot be made, the others must end with the process, not wait for it.
    std::vector<std::thread> threads;
    threads.reserve(reporters.size());
    for (std::size_t i = 0; i < reporters.size(); ++i) {
      threads.emplace_back([&, i] {
        const Suspect suspect(reporters[i].activity());
        interpret(script.threads[i], callables_, request_, reporters[i],
                  [&] { start.arrive_and_wait(); });
      });
    }
    for (std::thread& thread : threads) thread.join();
  }

  const Request& request_;
  Search search_;
  Ledger ledger_;
  Activity& activity_;
  Callables callables_;
  std::map<std::string, LogFile> logs_;  // by lower-case name
  std::set<std::string> refusals_;
  std::set<std::string> notes_;
};

}  // namespace

void serve(const Request& request) {
  // What a stub prints must not be lost in a buffer when it crashes.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  watch_for_crashes();
  ScriptHost(request).run();
}

}  // namespace assay::ddtt
