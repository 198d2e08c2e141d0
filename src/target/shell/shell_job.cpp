#include "target/shell/shell_job.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <csignal>
#include <list>

#include "sys/clock.hpp"
#include "sys/path.hpp"
#include "target/shell/job_script.hpp"

namespace assay {
namespace {

// As in the agent's `show`.
constexpr std::uint64_t shown_block = 4096;
constexpr std::uint64_t shown_blocks = 4096;

constexpr double job_tick = 0.02;
constexpr double seconds_to_die = 10;

// Numbers differ between systems, and names do not.
int signal_called(std::string_view name, int number_there) {
  consume(name, "SIG");
  for (int signal = 1; signal < SIGRTMIN; ++signal) {
    if (signal_name(signal) == name) return signal;
  }
  return number_there;
}

// A file on the target that is copied as it grows.
struct Feed {
  Feed(std::string its_path, const std::string& top, Sink sink)
      : path(std::move(its_path)), restorer(top, std::move(sink)) {}

  std::string path;
  PathRestorer restorer;
  std::uint64_t size = 0;
  bool exists = false;
};

class JobRun {
 public:
  JobRun(const ShellJob& job, const Streams& streams, const Limits& limits)
      : job_(job),
        talk_(job.talk),
        errand_(job.errand),
        streams_(streams),
        limits_(limits),
        stem_(fmt::format("{}/jobs/{}", job.facts.top, job.number)),
        is_piped_(errand_.output == Errand::Output::pipes) {
    const std::string_view suffix = is_piped_ ? ".kept" : "";
    outputs_.emplace_back(fmt::format("{}.1{}", stem_, suffix), job.facts.top, streams.out);
    if (streams.err)
      outputs_.emplace_back(fmt::format("{}.2{}", stem_, suffix), job.facts.top, streams.err);
  }
  JobRun(const JobRun&) = delete;
  JobRun& operator=(const JobRun&) = delete;
  ~JobRun() {
    talk_.defer("tidy " + stem_);
  }  // NOLINT(bugprone-exception-escape): only for lack of memory

  Ending run() {
    start();
    Ending ending;
    try {
      ending = see_to_end();
    } catch (const Error&) {
      end_process(SIGKILL, 0);  // its slot must be free for the next
      throw;
    }
    if (ending.kind == Ending::Kind::flooded) return ending;
    if (!fetch(outputs_)) return cut_short_as(Ending::Kind::flooded);
    for (Feed& feed : outputs_) {
      if (!feed.exists && ending.kind != Ending::Kind::stopped) throw_output_lost();
      feed.restorer.finish();
    }
    return fetch_files() ? ending : cut_short_as(Ending::Kind::flooded);
  }

 private:
  void start() {
    const Exchange& exchange = errand_.command.exchange;
    const auto there = [&](const std::string& path) {
      return agent_word(job_.map.path_there(path));
    };
    if (streams_.in) {
      const Content input{std::string(*streams_.in)};
      talk_.require("copy its input to",
                    fmt::format("receive_into {} save {}.in", input.size(), stem_), &input,
                    limits_.stop);
    }
    std::string script = "true";
    const auto make = [&](const Texts& folders) {
      for (const std::string& folder : folders) {
        if (job_.map.covers(folder))
          script += fmt::format(" && {{ [ -d {0} ] || mkdir -p {0}; }}", there(folder));
      }
    };
    make(errand_.places);
    const std::string& cwd = errand_.command.cwd;
    if (!exchange.view_of.empty()) {
      script += fmt::format(" && view {} {} {}", agent_word(exchange.view_of),
                            there(cwd.substr(0, cwd.size() - exchange.view_of.size())),
                            agent_word(exchange.hidden_prefix));
    }
    make(exchange.folders);
    for (const Exchange::Output& output : exchange.outputs) {
      const bool in_view = !exchange.view_of.empty() && is_within(output.path, cwd);
      script += fmt::format(in_view ? fmt::runtime(" && {{ [ -d {0} ] || rm -f {0}; }}")
                                    : fmt::runtime(" && await {}"),
                            there(output.path));
      if (output.grows) add_file(growing_, output);
    }
    std::string pipes = streams_.in ? fmt::format(" {}.0", stem_) : "";
    if (is_piped_)
      pipes += fmt::format(" {}.1", stem_) + (streams_.err ? fmt::format(" {}.2", stem_) : "");
    if (!pipes.empty()) script += " && mkfifo" + pipes;
    talk_.require("prepare the test on",
                  fmt::format(R"({} && printf %s {} >{}.sh && echo {} 1<>"$top/wake.{}")", script,
                              agent_word(job_script(errand_, streams_, job_.map, stem_)), stem_,
                              job_.number, job_.slot));
  }

  void add_file(std::list<Feed>& feeds, const Exchange::Output& output) const {
    remove_tree(output.copy);
    const Sink append = [&output](std::string_view bytes) {
      if (!exists(output.copy)) create_file(output.copy);
      append_to_file(output.copy, bytes);
    };
    feeds.emplace_back(job_.map.path_there(output.path), job_.facts.top, append);
  }

  static std::uint64_t total_of(const std::list<Feed>& feeds) {
    std::uint64_t size = 0;
    for (const Feed& feed : feeds) size += feed.size;
    return size;
  }

  // Returns whether there may be more.
  bool fetch_some(std::list<Feed>& feeds) {
    if (feeds.empty()) return false;
    std::string script;
    std::vector<Sink> sinks;
    bool is_full = false;
    for (Feed& feed : feeds) {
      script += fmt::format("show {} {}; ", agent_word(feed.path), feed.size / shown_block);
      const std::uint64_t first = feed.size - (feed.size % shown_block);
      sinks.emplace_back([&feed, &is_full, at = first, end = first + (shown_block * shown_blocks)](
                             std::string_view bytes) mutable {
        const std::uint64_t known = std::min<std::uint64_t>(feed.size - at, bytes.size());
        at += bytes.size();
        is_full = is_full || at > end - (2 * shown_block);
        feed.size = std::max(feed.size, at);
        feed.restorer.add(bytes.substr(known));
      });
    }
    const Texts statuses = talk_.ask(script + ":", sinks);
    auto status = statuses.begin();
    for (Feed& feed : feeds) {
      feed.exists = *status == "0";
      if (!feed.exists && *status != "absent")
        throw Error(fmt::format("cannot read {} on {}", file_name(feed.path), job_.facts.name));
      ++status;
    }
    return is_full;
  }

  // False if they pass the limit.
  bool fetch(std::list<Feed>& feeds) {
    while (fetch_some(feeds) && total_of(feeds) <= limits_.max_output) {
    }
    return total_of(feeds) <= limits_.max_output;
  }

  bool fetch_files() {
    const std::vector<Exchange::Output>& wanted = errand_.command.exchange.outputs;
    std::list<Feed> files;
    for (const Exchange::Output& output : wanted) add_file(files, output);
    if (!fetch(files)) return false;
    auto output = wanted.begin();
    for (Feed& file : files) {
      if (file.exists && !exists(output->copy)) create_file(output->copy);
      file.restorer.finish();
      ++output;
    }
    return true;
  }

  // Waits for the worker's next notice, while the output comes in. Nothing if `is_over` says so
  // first.
  std::optional<std::string> next_news(const std::function<bool()>& is_over) {
    const double longest_pause = limits_.on_tick ? 0.1 : 0.5;
    for (double pause = 0.05, next_look = run_time() + pause;;) {
      if (auto news = talk_.news_of(job_.number, job_tick)) return news;
      if (run_time() >= next_look) {
        // A file that can seek is final only at the end. The question also shows that the target
        // lives.
        const bool can_seek = errand_.output == Errand::Output::files;
        if (can_seek) talk_.ask(":");
        const bool has_more = !can_seek && fetch_some(outputs_);
        fetch_some(growing_);
        pause = std::min(1.5 * pause, longest_pause);
        next_look = has_more ? 0 : run_time() + pause;
      }
      if (is_over()) return std::nullopt;
    }
  }

  Ending see_to_end() {
    LimitWatch watch(limits_);
    std::optional<Ending::Kind> limit;
    const auto has_passed_limit = [&] {
      return (limit = watch.passed_limit(total_of(outputs_))).has_value();
    };
    exit_ = next_news(has_passed_limit);
    if (exit_ && limits_.ends_group)
      talk_.defer(
          fmt::format("[ -z \"$setsid\" ] || {{ read -r leader <{}.pid && kill -KILL \"-$leader\"; "
                      "}} 2>/dev/null",
                      stem_));
    const double exited = run_time();
    const auto has_waited_enough = [&] {
      if (run_time() < exited + linger_seconds) return false;
      fetch_some(outputs_);
      if (!streams_.expects_more || !streams_.expects_more()) return true;
      if (limits_.timeout <= 0 && run_time() > exited + longest_linger)
        limit = Ending::Kind::timed_out;
      return limit || has_passed_limit();
    };
    if (exit_) kept_ = next_news(has_waited_enough);
    if (limit) {
      const bool late = limit == Ending::Kind::timed_out;
      Ending ending = cut_short_as(*limit);
      ending.lingered = exit_.has_value();
      end_process(late ? limits_.timeout_signal : SIGTERM,
                  late ? limits_.timeout_grace : kill_grace);
      return ending;
    }
    const bool lingered = !kept_;
    if (lingered) stop_copying();
    if (!lingered && kept_ != "yes") throw_output_lost();
    Ending ending = told_ending();
    ending.lingered = lingered;
    return ending;
  }

  [[noreturn]] void throw_output_lost() const {
    throw Error(fmt::format(
        "its output could not be kept on {}: the disk is full, or a test has removed the file",
        job_.facts.name));
  }

  // The signal, a grace, SIGKILL.
  void end_process(int signal, double grace) {
    const auto send = [&](int number, double seconds) {
      talk_.ask(fmt::format("end {} {}", stem_, signal_name(number)));
      const double deadline = run_time() + seconds;
      if (!exit_) exit_ = talk_.news_of(job_.number, seconds);
      if (exit_ && !kept_) kept_ = talk_.news_of(job_.number, deadline - run_time());
    };
    if (kept_) return;
    send(signal, grace);
    const double deadline = run_time() + seconds_to_die;
    do {
      send(SIGKILL, 0.25);
      if (!exit_ && run_time() > deadline) talk_.lose("a test there cannot be killed");
    } while (!exit_);
    if (!kept_) stop_copying();
  }

  void stop_copying() {
    talk_.ask("stop_copying " + stem_);
    kept_ = talk_.news_of(job_.number, seconds_to_die);
    if (!kept_) talk_.lose("a test's output there does not end");
  }

  // The notice is "STATUS SIGNAL MESSAGE".
  Ending told_ending() const {
    std::string_view rest = *exit_;
    const std::optional<std::uint64_t> status = consume_number(rest);
    if (!status) throw_output_lost();
    rest = trim_left(rest);
    const std::string_view name = rest.substr(0, rest.find(' '));
    std::string_view message = trim(rest.substr(name.size()));
    if (consume(message, "unstarted "))
      throw Error(fmt::format("cannot start {} on {}: {}", shown_path(errand_.command.argv.front()),
                              job_.facts.name, message));
    // Shells say nothing of these two.
    const bool may_be_unsaid =
        !job_.facts.names_signals || name.ends_with("INT") || name.ends_with("PIPE");
    const int code = static_cast<int>(*status);
    const int signal = code % 128;
    if (code > 128 && signal <= SIGRTMAX && (!message.empty() || may_be_unsaid))
      return ending_of(signal_called(name, signal));
    if (!message.empty() && code != 0)
      throw Error(fmt::format("cannot start the test on {}: {}", job_.facts.name, message));
    Ending ending = ending_of(W_EXITCODE(std::min(code, UINT8_MAX), 0));
    ending.through_shell = errand_.command.through_shell;
    return ending;
  }

  const ShellJob& job_;
  ShellTalk& talk_;
  const Errand& errand_;
  const Streams& streams_;
  const Limits& limits_;
  const std::string stem_;
  const bool is_piped_;
  std::list<Feed> outputs_;
  std::list<Feed> growing_;
  // The worker's two notices: the process has ended, and all of its output is kept.
  std::optional<std::string> exit_;
  std::optional<std::string> kept_;
};

}  // namespace

Ending run_shell_job(const ShellJob& job, const Streams& streams, const Limits& limits) {
  return JobRun(job, streams, limits).run();
}

}  // namespace assay
