#include "target/guest/agent.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mount.h>
#include <unistd.h>

#include <csignal>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <set>
#include "diagnosis/hang.hpp"
#include "sys/child.hpp"
#include "sys/clock.hpp"
#include "sys/file.hpp"
#include "sys/folder_view.hpp"
#include "sys/mounts.hpp"
#include "sys/path.hpp"
#include "sys/run_to_files.hpp"
#include "sys/spawn.hpp"
#include "target/guest/messages.hpp"

namespace assay {
namespace {

constexpr double guest_pulse_seconds = 0.5;
constexpr std::size_t largest_piece = 64 * kibibyte;

// The port to assay. Small messages wait for the next flush, since each write costs an interrupt.
class Port {
 public:
  explicit Port(Fd file) : file_(std::move(file)) {}

  void send(Topic topic, std::string_view body = {}) {
    unsent_ += guest_frame(topic, body);
    if (unsent_.size() >= largest_piece) flush();
  }

  void flush() {
    if (unsent_.empty()) return;
    if (!write_all(file_.get(), unsent_)) _exit(0);
    unsent_.clear();
    flushed_ = run_time();
  }

  double flushed() const { return flushed_; }

  // Waits up to `ms`, or with -1 for good.
  std::optional<std::pair<Topic, std::string>> receive(int ms) {
    flush();
    for (;;) {
      if (const auto frame = frames_.next())
        return {{static_cast<Topic>(frame->front()), std::string(frame->substr(1))}};
      if (ms >= 0 && !becomes_readable(file_.get(), ms)) return std::nullopt;
      std::array<char, largest_piece> block;
      const ssize_t got = read(file_.get(), block.data(), block.size());
      if (got <= 0) _exit(0);
      frames_.add({block.data(), static_cast<std::size_t>(got)});
    }
  }

 private:
  Fd file_;
  FrameReader frames_;
  std::string unsent_;
  double flushed_ = 0;
};

void send_kernel_messages(Port& port, std::string_view lines) {
  if (!lines.empty()) port.send(Topic::kernel, lines);
}

class AgentJob {
 public:
  AgentJob(GuestJob job, Port& port, KernelLog& log)
      : job_(std::move(job)),
        errand_(job_.errand),
        command_(errand_.command),
        port_(port),
        log_(log) {}

  GuestEnding run() && {
    prepare();
    Limits limits = job_.limits;
    limits.stop = stop_.get_token();
    limits.new_deadline = &deadline_;
    limits.on_tick = [this] { tick(); };
    limits.on_timeout = [this](pid_t leader) {
      if (!errand_.source_places.empty()) ended_.hang = inspect_hang(leader, errand_.source_places);
    };
    Streams streams{.out = sink_for(Topic::out),
                    .expects_more = [this] { return is_more_expected(); },
                    .in = job_.input,
                    .out_path = errand_.out_name};
    if (job_.has_err) streams.err = sink_for(Topic::err);
    ended_.ending = errand_.output == Errand::Output::pipes ? run_piped(command_, streams, limits)
                                                            : run_with_files(streams, limits);
    const std::string& name = errand_.out_name;
    if (errand_.output == Errand::Output::pipes && !name.empty() &&
        (!exists(name) || is_file(name)))
      throw Error("its output could not be kept: a test has removed the file");
    for (std::size_t i = 0; i < awaited_.size() && ended_.ending.kind != Ending::Kind::flooded;
         ++i) {
      const std::string& path = command_.exchange.outputs[i].path;
      if (is_folder(path) || stamp_of(path) != awaited_[i].stamp) send_tree(i, "");
    }
    return std::move(ended_);
  }

 private:
  struct Awaited {
    std::string stamp;
    std::uint64_t sent = 0;
  };

  void prepare() {
    const Exchange& exchange = command_.exchange;
    if (!exchange.view_of.empty()) {
      view_.emplace(FolderView::Source{exchange.view_of, exchange.hidden_prefix, errand_.left_out},
                    command_.cwd.substr(0, command_.cwd.size() - exchange.view_of.size()));
    }
    for (const std::string& folder : errand_.places) make_folders(folder);
    for (const std::string& folder : exchange.folders) {
      make_folders(folder);
      if (command_.account &&
          chown(folder.c_str(), command_.account->user, command_.account->group) != 0)
        throw_errno("hand over", folder);
    }
    for (auto& [path, text] : job_.files) Content(std::move(text)).save_as(path);
    for (const Exchange::Output& output : exchange.outputs) {
      if (view_ && is_within(real_place(output.path), command_.cwd)) unlink(output.path.c_str());
      awaited_.push_back({stamp_of(output.path)});
      if (is_fresh(output.path)) sleep_seconds(0.011);  // the steps of a file's clock
    }
    if (command_.input != "/dev/null" && !exists(command_.input)) command_.input = "/dev/null";
    // The tests are root here, whoever runs assay.
    if (const std::string path = search_path(command_); !contains(path, "sbin"))
      command_.env["PATH"] = path + ":/usr/sbin:/sbin";
  }

  Sink sink_for(Topic topic) {
    return [this, topic](std::string_view bytes) {
      port_.send(topic, bytes);
      if (run_time() > started_ + 0.1) port_.flush();  // it may be the last before a crash
    };
  }

  Ending run_with_files(const Streams& streams, const Limits& limits) const {
    const TemporaryFolder folder;
    const std::string out =
        errand_.out_name.empty() ? join(folder.path(), "out") : errand_.out_name;
    const FileEnding run = run_to_files(command_,
                                        {out, streams.err ? join(folder.path(), "err") : "",
                                         errand_.output == Errand::Output::appended_files},
                                        limits);
    if (run.ending.kind == Ending::Kind::flooded) return run.ending;
    run.out.copy_to(streams.out);
    if (run.err) run.err->copy_to(streams.err);
    return run.ending;
  }

  void heed(Topic topic, std::string_view body) {
    if (topic != Topic::stop) return;
    if (body.empty()) stop_.request_stop();
    deadline_ = 0;
  }

  void tick() {
    if (run_time() < started_ + 0.1) return;  // most tests are over by then
    send_kernel_messages(port_, log_.new_messages());
    for (std::size_t i = 0; i < awaited_.size(); ++i) {
      const Exchange::Output& output = command_.exchange.outputs[i];
      if (output.grows && is_file(output.path))
        awaited_[i].sent = send_file(i, "", awaited_[i].sent);
    }
    if (run_time() > port_.flushed() + guest_pulse_seconds) port_.send(Topic::pulse);
    while (const auto message = port_.receive(0)) heed(message->first, message->second);
  }

  bool is_more_expected() {
    port_.send(Topic::expects_more);
    for (;;) {
      const auto [topic, body] = *port_.receive(-1);
      if (topic == Topic::answer) {
        if (deadline_) stop_.request_stop();
        return !body.empty();
      }
      heed(topic, body);
    }
  }

  // Returns its size.
  std::uint64_t send_file(std::size_t number, const std::string& within, std::uint64_t from) {
    const Content content = Content::of_file(command_.exchange.outputs[number].path + within);
    if (content.size() > job_.limits.max_output) {
      ended_.ending.kind = Ending::Kind::flooded;
      return from;
    }
    const std::string head = fmt::format("{}{}{}", number, within, '\0');
    if (from == 0) port_.send(Topic::file, head);
    for (; from < content.size(); from += largest_piece)
      port_.send(Topic::file, head + content.read(from, std::min<std::uint64_t>(
                                                            largest_piece, content.size() - from)));
    return content.size();
  }

  void send_tree(std::size_t number, const std::string& within) {
    const std::string path = command_.exchange.outputs[number].path + within;
    if (is_file(path)) send_file(number, within, 0);
    if (!is_folder(path) || is_link(path)) return;
    for (const FolderEntry& entry : list_folder(path))
      send_tree(number, fmt::format("{}/{}", within, entry.name));
  }

  GuestJob job_;
  Errand& errand_;
  Command& command_;
  Port& port_;
  KernelLog& log_;
  const double started_ = run_time();
  std::optional<FolderView> view_;
  std::vector<Awaited> awaited_;
  std::stop_source stop_;
  std::optional<double> deadline_;  // assay keeps the time
  GuestEnding ended_;
};

// Home changes it all the time, which the scratch layer must not see.
void cover_run_folder(const std::string& folder) {
  static std::set<std::string> covered;
  if (folder.empty() || !covered.insert(folder).second) return;
  make_folders(folder);
  if (mount("tmpfs", folder.c_str(), "tmpfs", 0, "mode=755") != 0) throw_errno("mount", folder);
}

}  // namespace

void serve_in_guest(Fd port_file, KernelLog log, std::string_view boot_messages) {
  ignore_signal(SIGPIPE);
  ignore_signal(SIGIO);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_NAME, "guest agent");
  require_pidfds();
  Port port(std::move(port_file));
  send_kernel_messages(port, boot_messages);
  port.send(Topic::hello);
  for (;;) {
    const auto [topic, body] = *port.receive(-1);
    if (topic == Topic::look) {
      const KernelNews news = log.news();
      send_kernel_messages(port, news.messages);
      port.send(Topic::taints, std::to_string(news.taints));
    }
    if (topic != Topic::job) continue;
    try {
      GuestJob job = decode_guest_job(body);
      while (waitpid(-1, nullptr, WNOHANG) > 0) {
      }
      cover_run_folder(job.errand.run_folder);
      for (const std::string& folder : job.discarded) {
        if (rmdir(folder.c_str()) != 0 && errno != ENOENT) remove_unmounted(folder);
      }
      port.send(Topic::ended, encode(AgentJob(std::move(job), port, log).run()));
    } catch (const Error& error) {
      port.send(Topic::error, error.what());
    }
  }
}

}  // namespace assay
