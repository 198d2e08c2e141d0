#include "formats/micropython/test_run.hpp"

#include <fmt/format.h>

#include <mutex>

#include "boards/loan.hpp"
#include "boards/raw_repl.hpp"
#include "boards/unittest.hpp"
#include "formats/build_entry.hpp"
#include "formats/ending.hpp"
#include "formats/judge.hpp"
#include "formats/launch.hpp"
#include "formats/micropython/judging.hpp"
#include "formats/micropython/multi_run.hpp"
#include "formats/micropython/skips.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::micropython {
namespace {

constexpr double usual_script_seconds = 30;

Test with_runner_limits(const Test& given, bool is_multi) {
  Test test = board::with_board_output_limit(given);
  if (is_multi) return test;
  const double seconds =
      std::strtod(env_value("MICROPY_TEST_TIMEOUT").value_or("").c_str(), nullptr);
  return with_harness_timeout(std::move(test), seconds > 0 ? seconds : usual_script_seconds);
}

class MicroPythonRun {
 public:
  MicroPythonRun(const Test& test, const Attempt& attempt)
      : instances_(instances_in(read_file(test.path))),
        test_(with_runner_limits(test, instances_ != 0)),
        attempt_(attempt),
        place_(test.path),
        oracle_(test_, attempt, place_) {}

  Verdict run() {
    Verdict verdict = board::uses_interpreter(*test_.settings) ? play() : play_on_boards();
    verdict.notes.insert(verdict.notes.end(), metrics_.begin(), metrics_.end());
    if (verdict.differences.empty() && !run_.output.empty() && attempt_.shows_output_after(verdict))
      verdict.differences.emplace_back(board::save_output(run_.output, attempt_));
    add_process_notes(verdict, test_, run_.ending);
    if (is_ordinary_failure(verdict) && place_.tables->is_flaky(place_.name)) {
      verdict.outcome.status = Status::ignored;
      verdict.notes.emplace_back("run-tests.py lists it as flaky");
    }
    return verdict;
  }

 private:
  Verdict play_on_boards() {
    std::optional<Verdict> verdict =
        loan_.take(std::max<std::size_t>(instances_, 1), test_, attempt_);
    if (!verdict) {
      try {
        verdict = play();
      } catch (const board::BoardFault& fault) {
        verdict = device_failure(fault);
      } catch (const LineLost& loss) {
        verdict = device_failure(loss);
      }
      for (board::Board* board : loan_.boards()) {
        if (const std::string problem = board::check_board(*board, *verdict); !problem.empty())
          loan_.set_aside(board, problem);
      }
    }
    verdict->notes.insert(verdict->notes.end(), loan_.notes().begin(), loan_.notes().end());
    return std::move(*verdict);
  }

  Verdict device_failure(const Error& error) const {
    const auto boards = loan_.boards();
    Verdict verdict = failure(
        Cause::device,
        fmt::format("{}: {}", boards.size() == 1 ? boards[0]->name() : "a board", error.what()));
    for (std::size_t i = 0; i < boards.size(); ++i)
      verdict.differences.emplace_back(
          board::save_transcript(*boards[i], {.stem = fmt::format("{}.{}", attempt_.stem, i)}));
    return verdict;
  }

  Verdict play() { return instances_ == 0 ? play_script() : play_instances(); }

  ScriptRun run_script(const std::string& script, const TreePlace& place) const {
    return loan_.boards().empty() ? run_in_interpreter(test_, attempt_, script, place)
                                  : run_on_board(test_, *loan_.boards().front(), script);
  }

  // A probe that hangs or crashes the interpreter says nothing about a feature.
  std::string run_probe(const std::string& script) const {
    const ScriptRun run = run_script(script, TreePlace(script));
    if (!run.abnormal) return run.output + (run.raised ? "CRASH" : "");
    if (run.abnormal->outcome.status == Status::not_run) throw board::Stopped();
    throw Error(fmt::format("{}: {}", project_path(test_, script), run.abnormal->outcome.message));
  }

  // Each is run once on each board, or for each build of the interpreter.
  std::optional<std::string> probe(std::string_view name) const {
    static std::mutex mutex;
    static NamedTexts of_interpreters;
    const std::string script = fmt::format("{}/feature_check/{}.py", place_.tree, name);
    std::string key = stamp_of(script);
    if (key.empty()) return std::nullopt;
    key += script;
    std::unique_lock lock(mutex, std::defer_lock);
    if (loan_.boards().empty()) {
      const std::string program = find_program(interpreter_command(test_, {}, test_.path, place_));
      key += fmt::format("\n{}\n{}\n{}\n{}", program, stamp_of(program), test_.settings->suite,
                         test_.variant);
      lock.lock();
    }
    NamedTexts& known = lock ? of_interpreters : loan_.boards().front()->probed;
    if (!known.contains(key)) known[key] = run_probe(script);
    return known[key];
  }

  Verdict play_script() {
    const auto ask = [this](std::string_view name) { return probe(name); };
    if (std::string reason = reason_to_skip(place_, ask, !loan_.boards().empty()); !reason.empty())
      return verdict_of(Status::skip, std::move(reason));
    run_ = run_script(test_.path, place_);
    const std::string& output = run_.output;
    if (run_.abnormal) return *run_.abnormal;
    if (run_.raised) {
      if (oracle_.expects_failure(output)) return verdict_of(Status::pass);
      note_unjudged_output(*run_.raised, test_, output);
      if (last_line(output) != "ImportError: no module named 'unittest'")
        return board::failed_unittest(output).value_or(*run_.raised);
      return failure(
          Cause::setup,
          "it needs the module unittest: fetch the submodule lib/micropython-lib, or on a "
          "board run `mpremote mip install unittest`");
    }
    if (output == "SKIP\n" || output == "SKIP-TOO-LARGE\n" ||
        (is_for_command_line(place_) && contains(output, "\nSKIP\n")))
      return verdict_of(Status::skip, output == "SKIP-TOO-LARGE\n" ? "it printed SKIP-TOO-LARGE"
                                                                   : "it printed SKIP");
    if (std::optional<Verdict> verdict = board::unittest_verdict(output))
      return std::move(*verdict);
    Verdict verdict =
        oracle_.judge(output, [this] { return run_in_cpython(test_, attempt_, place_); });
    board::note_empty_match(verdict, output);
    return verdict;
  }

  ScriptRun run_in_processes(bool of_cpython, Texts& metrics) const {
    Command command = python_command(test_, attempt_, place_, folder_of(test_.path));
    command.argv = of_cpython ? Texts{cpython_for(command), "-B"} : Texts{interpreter_of(test_)};
    std::vector<std::unique_ptr<Instance>> instances(instances_);
    for (auto& instance : instances) instance = instance_in_process(command);
    return run_instances(test_, attempt_, instances, metrics);
  }

  Verdict play_instances() {
    std::vector<std::unique_ptr<Instance>> instances;
    for (board::Board* board : loan_.boards()) instances.push_back(instance_on(*board));
    run_ = instances.empty() ? run_in_processes(false, metrics_)
                             : run_instances(test_, attempt_, instances, metrics_);
    // The others may well hang once one has failed.
    const bool is_stopped = run_.abnormal && run_.abnormal->outcome.status == Status::not_run;
    if (run_.raised && !is_stopped) {
      run_.raised->broke_down = run_.abnormal.has_value();
      return *run_.raised;
    }
    if (run_.abnormal) return *run_.abnormal;
    Texts unwanted;
    return oracle_.judge(run_.output, [&] { return run_in_processes(true, unwanted); });
  }

  const std::size_t instances_;
  const Test test_;
  const Attempt& attempt_;
  const TreePlace place_;
  const Oracle oracle_;
  board::Loan loan_;
  ScriptRun run_;
  Texts metrics_;
};

}  // namespace

Verdict run_micropython_test(const Test& test, const Attempt& attempt) try {
  return MicroPythonRun(test, attempt).run();
} catch (const board::Stopped&) {
  return verdict_of(Status::not_run, "stopped while it ran");
}

}  // namespace assay::micropython
