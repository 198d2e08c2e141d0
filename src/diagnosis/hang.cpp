#include "diagnosis/hang.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/ptrace.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <thread>

#include "diagnosis/frames.hpp"
#include "diagnosis/proc.hpp"
#include "diagnosis/tracing_rights.hpp"
#include "diagnosis/unwinder.hpp"
#include "sys/clock.hpp"
#include "sys/fd.hpp"
#include "sys/path.hpp"
#include "sys/roster.hpp"

namespace assay {
namespace {

constexpr double seconds_to_inspect = 1.5;
constexpr double seconds_to_stop = 0.3;
constexpr std::size_t most_processes = 30;
constexpr std::size_t most_threads = 1000;
constexpr std::size_t most_hung_stacks = 10;

struct Suspect {
  pid_t id = 0;
  std::size_t depth = 0;
  Waiting waiting;  // that of its first thread
  std::vector<pid_t> threads;
};

// The threads that have one stack.
struct Huddle {
  Stack stack;
  std::string program;
  std::size_t threads = 0;
  std::vector<pid_t> processes;
};

bool is_held(pid_t thread) {
  siginfo_t reason{};
  return ptrace(PTRACE_GETSIGINFO, thread, nullptr, &reason) == 0;
}

class Inspection {
 public:
  Inspection(pid_t leader, const Texts& places) : places_(places) {
    // What lost its parent has become assay's child, and is known by its group.
    std::vector<pid_t> roots = children_of(getpid());
    std::erase_if(roots, [&](pid_t each) { return each != leader && getpgid(each) != leader; });
    std::ranges::stable_partition(roots, [&](pid_t each) { return each == leader; });
    for (const pid_t root : roots) add(root, 0);
  }

  std::vector<Difference> differences() && {
    if (suspects_.empty()) return {};
    for (const Suspect& suspect : suspects_)
      tree_.processes.push_back({suspect.depth, static_cast<std::uint64_t>(suspect.id),
                                 command_line_of(suspect.id), doing(suspect)});
    // Their time is up, so they get no further meanwhile. Whoever ends them lets them go on for
    // that.
    for (const Suspect& suspect : suspects_) kill(suspect.id, SIGSTOP);
    // When a tracer's thread ends, the kernel lets go of all that it holds, whatever their state.
    try {
      std::jthread([this] { read_stacks(); }).join();
    } catch (const std::system_error&) {
      // The machine is out of threads, and the tree must do.
    }
    std::vector<Difference> all{std::move(tree_)};
    for (Huddle& huddle : huddles_) {
      const std::string who =
          huddle.processes.size() == 1
              ? fmt::format("{} ({})", huddle.program, huddle.processes.front())
              : fmt::format("{} {} processes", huddle.processes.size(), huddle.program);
      huddle.stack.title = huddle.threads > huddle.processes.size()
                               ? fmt::format("{} threads of {}:", huddle.threads, who)
                               : who + ":";
      all.emplace_back(std::move(huddle.stack));
    }
    return all;
  }

 private:
  void add(pid_t process, std::size_t depth) {
    if (suspects_.size() < most_processes) {
      suspects_.push_back({process, depth, waiting_of(process, process), threads_of(process)});
    } else if (++tree_.omitted >= most_threads) {
      return;
    }
    for (const pid_t child : children_of(process)) add(child, depth + 1);
  }

  std::string doing(const Suspect& suspect) const {
    std::string text = suspect.waiting.text;
    std::vector<pid_t> holders;
    for (const Suspect& other : suspects_) {
      if (&other != &suspect && !suspect.waiting.pipe.empty() &&
          holds_open(other.id, suspect.waiting.pipe))
        holders.push_back(other.id);
    }
    if (!holders.empty()) text += fmt::format(" that is also open in {}", fmt::join(holders, ", "));
    if (suspect.threads.size() < 2) return text;
    std::map<std::string, std::size_t> counts;
    for (std::size_t i = 0; i < std::min(suspect.threads.size(), most_threads); ++i) {
      if (suspect.threads[i] != suspect.id)
        ++counts[waiting_of(suspect.id, suspect.threads[i]).text];
    }
    for (const auto& [what, count] : counts)
      text += count == 1 ? "; another thread " + what
                         : fmt::format("; each of {} other threads {}", count, what);
    return text;
  }

  void read_stacks() {
    for (const Suspect& suspect : suspects_) {
      const bool is_dull = suspect.threads.size() < 2 && suspect.waiting.explains_all &&
                           is_system_file(fmt::format("/proc/{}/exe", suspect.id));
      if (is_dull || suspect.threads.empty() || run_time() > deadline_) continue;
      try {
        read_stacks_of(suspect);
      } catch (const Error& error) {
        if (suspect.waiting.text != "has ended")
          join_huddle({.remark = fmt::format("no stack: {}", error.what())}, suspect.id, 1);
      }
    }
  }

  // Those that have stopped. One in an uninterruptible sleep does not.
  static std::vector<pid_t> stop(std::vector<pid_t> threads) {
    require_harmless_ptrace();
    threads.resize(std::min(threads.size(), most_threads));
    int error = 0;
    std::erase_if(threads, [&](pid_t thread) {
      if (ptrace(PTRACE_SEIZE, thread, nullptr, nullptr) == 0)
        return ptrace(PTRACE_INTERRUPT, thread, nullptr, nullptr) != 0;
      error = errno;
      return true;
    });
    if (threads.empty()) throw Error(tracing_refusal(error));
    for (const double end = run_time() + seconds_to_stop;
         !std::ranges::all_of(threads, is_held) && run_time() < end;)
      sleep_seconds(0.001);
    std::erase_if(threads, std::not_fn(is_held));
    if (threads.empty()) throw Error("it does not leave the kernel");
    return threads;
  }

  void read_stacks_of(const Suspect& suspect) {
    const std::vector<pid_t> threads = stop(suspect.threads);
    const Unwinder unwinder(threads.front());
    std::vector<std::pair<CallChain, std::size_t>> chains;
    for (const pid_t thread : threads) {
      if (run_time() > deadline_) break;
      CallChain chain = unwinder.chain_of(thread);
      const auto same =
          std::ranges::find_if(chains, [&](const auto& each) { return each.first == chain; });
      ++(same != chains.end() ? *same : chains.emplace_back(std::move(chain), 0)).second;
    }
    chains.resize(std::min(chains.size(), most_hung_stacks * 10));
    for (const auto& [chain, count] : chains) {
      Stack stack = unwinder.stack_of(chain, deadline_);
      shorten(stack, places_);
      join_huddle(std::move(stack), suspect.id, count);
    }
  }

  void join_huddle(Stack stack, pid_t process, std::size_t threads) {
    const std::string program = program_name_of(process);
    auto same = std::ranges::find_if(huddles_, [&](const Huddle& each) {
      return each.program == program &&
             std::ranges::equal(each.stack.frames, stack.frames, is_same_place);
    });
    if (same == huddles_.end()) {
      if (huddles_.size() == most_hung_stacks) return;
      same = huddles_.insert(same, {std::move(stack), program});
    }
    same->threads += threads;
    if (std::ranges::count(same->processes, process) == 0) same->processes.push_back(process);
  }

  const Texts& places_;
  const double deadline_ = run_time() + seconds_to_inspect;
  std::vector<Suspect> suspects_;
  ProcessTree tree_;
  std::vector<Huddle> huddles_;
};

}  // namespace

std::vector<Difference> inspect_hang(pid_t leader, const Texts& places) {
  return Inspection(leader, places).differences();
}

}  // namespace assay
