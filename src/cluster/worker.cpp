#include "cluster/worker.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <future>
#include <list>

#include "cluster/channel.hpp"
#include "model/wire.hpp"
#include "run/local_runner.hpp"
#include "sys/clock.hpp"
#include "sys/file.hpp"
#include "sys/machine.hpp"
#include "sys/path.hpp"
#include "sys/supervisor.hpp"

namespace assay::cluster {
namespace {

constexpr double pulse_seconds = 0.3;
constexpr int worker_tick_ms = 100;
// Whoever cancels a worker signals its tests too, and perhaps first. A failure waits so long, to
// see whether it was that.
constexpr double doubt_seconds = 0.2;
constexpr double shortage_patience = 60;

// Takes a standard stream for the channel, so that nothing else can use it.
Fd take_stream(int stream, int stand_in) {
  Fd own(fcntl(stream, F_DUPFD_CLOEXEC, 3));
  if (!own || dup2(stand_in, stream) < 0) throw_errno("use", "the standard streams");
  return own;
}

void require_shared_tree(const Welcome& welcome) {
  const auto refuse = [](const std::string& path) {
    throw Error(path +
                " is not the same folder there as here; the tree and the state folder must be on a "
                "shared file system");
  };
  struct stat root{};
  if (!start_in(welcome.folder)) refuse(welcome.folder);
  if (!is_file(welcome.token_file) || read_file(welcome.token_file) != welcome.token)
    refuse(welcome.options.state_folder);
  if (welcome.root_inode != 0 &&
      (stat(welcome.root.c_str(), &root) != 0 || root.st_ino != welcome.root_inode))
    refuse(welcome.root);
}

std::size_t slots_for(const Welcome& welcome) {
  const std::string allotted = env_value("SLURM_CPUS_ON_NODE").value_or("");
  std::string_view digits = allotted;
  const std::size_t cores = consume_number(digits).value_or(usable_cores());
  return std::clamp<std::size_t>(welcome.slots != 0 ? welcome.slots : cores, 1,
                                 most_parallel_tests());
}

class Worker {
 public:
  int serve() {
    std::string reason;
    try {
      write(greeting());
      listen();
    } catch (const Error& error) {
      reason = error.what();
    }
    if (const int signal = supervisor_.interruption()) reason = "it got SIG" + signal_name(signal);
    leaving_ = true;
    round_stop_.request_stop();
    tasks_.clear();
    runner_.reset();
    if (reason.empty()) return 0;
    write(framed({0, Farewell{reason}}));
    if (supervisor_.interruption() != 0) return exit_code_after(supervisor_.interruption());
    throw Error(reason);
  }

 private:
  void listen() {
    Inbox inbox(false);
    for (double pulsed = run_time(); !deaf_ && supervisor_.interruption() == 0;) {
      if (run_time() >= pulsed + pulse_seconds) {
        send({0, Pulse{}});
        pulsed = run_time();
      }
      if (!becomes_readable(input_.get(), worker_tick_ms)) continue;
      if (!inbox.read_from(input_.get())) return;
      tasks_.remove_if([](const std::future<void>& task) {
        return task.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
      });
      while (auto message = inbox.next())
        std::visit([&](auto& request) { take(message->number, std::move(request)); },
                   message->body);
    }
  }

  void take(std::uint64_t number, Welcome welcome) {
    require_shared_tree(welcome);
    for (const auto& [name, value] : welcome.env) setenv(name.c_str(), value.c_str(), 1);
    slots_ = slots_for(welcome);
    welcome_ = std::move(welcome);
    send({number, Done{}});
  }

  void take(std::uint64_t number, Prepare prepare) {
    round_stop_ = {};
    answer_later(number, [this, request = std::move(prepare), stop = round_stop_.get_token()] {
      const Warn warn = [this](std::string_view text) { send({0, Warning{std::string(text)}}); };
      runner_.emplace(request.essentials,
                      RunnerSetup{welcome_.options, welcome_.run_folder, warn, {}, welcome_.host},
                      request.round, stop);
      return Offer{capacities(), runner_->lacks()};
    });
  }

  void take(std::uint64_t number, Job job) {
    if (!runner_) throw Error("a test came outside a round");
    std::shared_ptr<const Settings>& settings = known_settings_[job.settings];
    if (!settings) settings = std::make_shared<Settings>(decode_settings(job.settings));
    if (job.tests.empty()) throw Error("a job came without a test");
    for (Test& test : job.tests) test.settings = settings;
    answer_later(number, [this, own = std::move(job), stop = round_stop_.get_token()] {
      BatchVerdicts verdicts = run(own, stop);
      const auto has_cause = [](const auto& verdict) {
        return verdict && verdict->outcome.cause != Cause::none;
      };
      if (std::ranges::any_of(verdicts, has_cause)) sleep_seconds(doubt_seconds);
      return Report{std::move(verdicts), capacities()};
    });
  }

  void take(std::uint64_t /*number*/, Stop /*stop*/) { round_stop_.request_stop(); }

  void take(std::uint64_t number, EndRound /*end*/) {
    answer_later(number, [this] {
      runner_.reset();
      return Done{};
    });
  }

  static void take(std::uint64_t /*number*/, const auto& /*other*/) {
    throw Error("a message came that only a worker sends");
  }

  // In a thread of its own, so that the pulse goes on and Stop is heard.
  void answer_later(std::uint64_t number, std::function<Body()> work) try {
    tasks_.push_back(std::async(std::launch::async, [this, number, task = std::move(work)] {
      try {
        send({number, task()});
      } catch (const std::exception& error) {
        send({0, Farewell{error.what()}});
      }
    }));
  } catch (const std::system_error& error) {
    throw Error(fmt::format("cannot start a thread: {}", error.what()));
  }

  Counts capacities() const {
    Counts counts = runner_->capacities();
    counts[cpu_resource] = slots_;
    return counts;
  }

  BatchVerdicts run(const Job& job, const std::stop_token& stop) {
    const auto for_all = [&](const Verdict& verdict) {
      return same_for_all(job.tests.size(), verdict);
    };
    std::vector<const Test*> tests;
    tests.reserve(job.tests.size());
    for (const Test& test : job.tests) tests.push_back(&test);
    for (const double start = run_time(); !stop.stop_requested(); sleep_seconds(0.1)) {
      try {
        if (!tests.front()->as_case) return {runner_->run(*tests.front(), stop)};
        return runner_->run_batch(tests, job.may_run_whole, {}, stop);
      } catch (const Shortage& error) {
        if (run_time() > start + shortage_patience) return for_all(setup_failure(error));
      } catch (const std::exception& error) {
        return for_all(failure(Cause::setup, error.what()));
      }
    }
    return for_all(verdict_of(Status::not_run, "stopped before it ran"));
  }

  // The tests that a leaving worker ends have no verdict: other workers will run them.
  void send(const Message& message) {
    if (!leaving_ && supervisor_.interruption() == 0) write(framed(message));
  }

  void write(std::string_view bytes) {
    const std::scoped_lock lock(output_mutex_);
    if (!write_all(output_.get(), bytes)) deaf_ = true;
  }

  Fd input_ = take_stream(STDIN_FILENO, open_to_read("/dev/null").get());
  Fd output_ = take_stream(STDOUT_FILENO, STDERR_FILENO);
  Supervisor supervisor_{Supervisor::Leftovers::end};
  std::mutex output_mutex_;
  std::atomic<bool> deaf_ = false;  // the coordinator has gone
  std::atomic<bool> leaving_ = false;
  Welcome welcome_;
  std::size_t slots_ = 1;
  std::map<std::string, std::shared_ptr<const Settings>> known_settings_;
  std::stop_source round_stop_;
  std::optional<LocalRunner> runner_;
  std::list<std::future<void>> tasks_;
};

}  // namespace

int serve_as_worker() { return Worker().serve(); }

}  // namespace assay::cluster
