#include "target/guest/guest.hpp"

#include <fmt/format.h>

#include <mutex>

#include "sys/clock.hpp"
#include "sys/path.hpp"
#include "target/guest/messages.hpp"
#include "target/guest/qemu.hpp"

namespace assay {
namespace {

constexpr double guest_tick = 0.02;
// How many times its patience a guest gets to boot. Modules may run tests as they load.
constexpr double boot_factor = 4;
constexpr std::size_t most_kernel_bytes = 64 * mebibyte;

// The rest of the last line that has these words; empty if none has.
std::string_view line_after(std::string_view text, std::string_view words) {
  const std::size_t at = text.rfind(words);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + words.size());
  return trim(text.substr(0, text.find_first_of("\n]")));
}

std::string last_lines(std::string_view text, std::size_t count) {
  const std::vector<std::string_view> lines = split_lines(trim(text));
  std::string result;
  for (const std::string_view line : std::span(lines).last(std::min(count, lines.size())))
    result.append(result.empty() ? "" : " | ").append(clip(trim(line), 200));
  return result;
}

class Guest final : public Target {
 public:
  Guest(const GuestPlan& plan, const std::stop_token& stop)
      : qemu_(plan), patience_(boot_factor * plan.patience) {
    while (!take_message(Topic::hello)) {
      if (stop.stop_requested()) throw Error("the run was interrupted");
    }
    patience_ = plan.patience;
  }

  bool is_lost() override {
    const std::scoped_lock lock(mutex_);
    return loss_.has_value();
  }

  std::size_t slots() const override { return 1; }

  Ending run(const Errand& errand, const Streams& streams, const Limits& limits) override {
    const std::scoped_lock lock(mutex_);
    begin();
    send(Topic::job, encode(job_for(errand, streams, limits)));
    LimitWatch watch(limits);
    std::optional<Ending::Kind> limit;
    std::optional<Error> trouble;  // the job must come to its end all the same
    for (std::uint64_t size = 0;;) {
      const std::optional<Message> message = next_message();
      if (message && message->topic == Topic::error) throw Error(std::string(message->body));
      if (message && message->topic == Topic::ended) {
        if (trouble) throw Error(*trouble);
        return conclude(errand, decode_guest_ending(message->body), limit);
      }
      try {
        if (message) size += serve(*message, errand, streams);
      } catch (const Error& error) {
        trouble = error;
      }
      if (!limit) {
        limit = trouble ? Ending::Kind::stopped : watch.passed_limit(size);
        if (limit) send(Topic::stop, limit == Ending::Kind::timed_out ? "late" : "");
      }
      // A kernel that hangs must not hold up Ctrl-C.
      if (limits.stop.stop_requested() && run_time() > heard_ + (2 * kill_grace)) lose(true);
    }
  }

  void discard(const Errand& errand) override {
    const std::scoped_lock lock(mutex_);
    std::ranges::copy(errand.command.exchange.folders, std::back_inserter(discarded_));
  }

  KernelNews kernel_news() override {
    const std::scoped_lock lock(mutex_);
    begin();
    send(Topic::look);
    std::optional<std::string_view> digits;
    while (!(digits = take_message(Topic::taints))) {
    }
    console_start_ = qemu_.console_size();
    return {std::exchange(kernel_messages_, {}), consume_number(*digits).value_or(0)};
  }

 private:
  struct Message {
    Topic topic;
    std::string_view body;
  };

  void begin() {
    if (loss_) throw TargetLost(*loss_);
    heard_ = run_time();
  }

  GuestJob job_for(const Errand& errand, const Streams& streams, const Limits& limits) {
    GuestJob job{
        errand, std::optional<std::string>(streams.in), static_cast<bool>(streams.err), limits,
        {},     std::exchange(discarded_, {})};
    job.errand.command.cwd = absolute_path(errand.command.cwd);
    for (const std::string& path : errand.command.exchange.inputs) {
      if (!errand.run_folder.empty() && is_within(path, errand.run_folder))
        job.files[path] = read_file(path);
    }
    return job;
  }

  static Ending conclude(const Errand& errand, GuestEnding ended,
                         std::optional<Ending::Kind> limit) {
    if (!ended.hang.empty() && errand.on_hang) errand.on_hang(std::move(ended.hang));
    if (limit) ended.ending.kind = *limit;
    return ended.ending;
  }

  // Returns how much output it had.
  std::size_t serve(const Message& message, const Errand& errand, const Streams& streams) {
    if (message.topic == Topic::expects_more)
      send(Topic::answer, streams.expects_more && streams.expects_more() ? "yes" : "");
    if (message.topic == Topic::file) store(message.body, errand.command.exchange);
    if (message.topic != Topic::out && message.topic != Topic::err) return 0;
    (message.topic == Topic::out ? streams.out : streams.err)(message.body);
    return message.body.size();
  }

  static void store(std::string_view body, const Exchange& exchange) {
    const std::uint64_t number = consume_number(body).value_or(UINT64_MAX);
    const std::string_view within = body.substr(0, body.find('\0'));
    if (number >= exchange.outputs.size() || within.size() == body.size() ||
        contains(std::string(within) + "/", "/../") || !(within.empty() || within.starts_with('/')))
      throw_garbled("it names no output");
    const std::string path = exchange.outputs[number].copy + std::string(within);
    const std::string_view bytes = body.substr(within.size() + 1);
    if (bytes.empty()) {
      create_file(path);
    } else {
      append_to_file(path, bytes);
    }
  }

  void send(Topic topic, std::string_view body = {}) {
    const std::string frame = guest_frame(topic, body);
    for (std::string_view rest = frame; !rest.empty();) {
      const std::size_t sent = qemu_.link().write_some(rest, patience_);
      if (sent == 0) lose(true);
      rest.remove_prefix(sent);
    }
  }

  std::optional<std::string_view> take_message(Topic wanted) {
    const std::optional<Message> message = next_message();
    return message && message->topic == wanted ? std::optional(message->body) : std::nullopt;
  }

  // Waits for a moment only.
  std::optional<Message> next_message() try {
    std::optional<std::string_view> frame = frames_.next();
    if (!frame) {
      std::string bytes;
      if (!qemu_.link().read_into(bytes, guest_tick)) lose(false);
      if (!bytes.empty()) heard_ = run_time();
      if (run_time() > heard_ + patience_) lose(true);
      frames_.add(bytes);
      frame = frames_.next();
    }
    if (!frame || frame->empty()) return std::nullopt;
    const Message message{static_cast<Topic>(frame->front()), frame->substr(1)};
    if (message.topic == Topic::kernel && kernel_messages_.size() < most_kernel_bytes) {
      kernel_messages_ += message.body;
      if (kernel_messages_.size() >= most_kernel_bytes)
        kernel_messages_ += fmt::format("{}\n", lost_messages);
    }
    return message;
  } catch (const Error& error) {
    loss_.emplace(Cause::kernel, fmt::format("the guest broke down: {}", error.what()),
                  qemu_.console_from(console_start_));
    throw TargetLost(*loss_);
  }

  [[noreturn]] void lose(bool hangs) {
    const std::string ending = qemu_.link().close(hangs ? 0 : kill_grace);
    std::string console = qemu_.console_from(console_start_);
    std::string message;
    if (const std::string_view complaint = line_after(console, guest_complaint);
        !complaint.empty()) {
      message = complaint;
    } else if (const std::string_view reason = line_after(console, "Kernel panic - not syncing: ");
               !reason.empty()) {
      message = fmt::format("the kernel panicked: {}", reason);
    } else if (hangs) {
      message = fmt::format("the guest hung: it gave no sign of life for {:g}s", patience_);
    } else {
      message = ending.starts_with("exited with 0") ? "the guest shut down, or was reset"
                                                    : "QEMU " + ending;
    }
    loss_.emplace(Cause::kernel, std::move(message), std::move(console));
    throw TargetLost(*loss_);
  }

  Qemu qemu_;
  double patience_;
  std::mutex mutex_;  // guards all below
  double heard_ = run_time();
  FrameReader frames_;
  std::string kernel_messages_;
  std::uint64_t console_start_ = 0;  // of what has come since the last news
  Texts discarded_;
  std::optional<TargetLost> loss_;
};

}  // namespace

std::unique_ptr<Target> boot_guest(const GuestPlan& plan, const std::stop_token& stop) try {
  return std::make_unique<Guest>(plan, stop);
} catch (const TargetLost& lost) {
  constexpr std::size_t shown_lines = 5;
  if (contains(lost.console, guest_complaint) || contains(lost.message, "panicked") ||
      lost.message.starts_with("QEMU"))
    throw Error(lost.message);
  throw Error(
      lost.message +
      (trim(lost.console).empty()
           ? "; its console shows nothing, so it may lack a serial console, or need more memory"
           : "; the console's last lines are: " + last_lines(lost.console, shown_lines)));
}

}  // namespace assay
