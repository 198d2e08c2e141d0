#include "target/shell/shell_target.hpp"

#include <fmt/format.h>

#include <numeric>

#include "target/shell/luggage.hpp"
#include "target/shell/shell_job.hpp"

namespace assay {
namespace {

constexpr std::size_t most_shell_slots = 64;

// The scratch folders of this run's earlier logins there. It notes the new one.
Texts earlier_tops(const std::string& name, const std::string& top) {
  static std::mutex mutex;
  static std::map<std::string, Texts> tops;
  const std::scoped_lock lock(mutex);
  Texts earlier = tops[name];
  tops[name].push_back(top);
  return earlier;
}

class ShellTarget final : public Target {
 public:
  ShellTarget(const Login& login, const std::stop_token& stop)
      : talk_(login.name, login.command, login.patience) {
    const Texts words = talk_.greet(login.folder, stop);
    facts_ = {login.name, words[0], words[1] == "yes"};
    std::string_view cores = words[2];
    slots_ = std::clamp<std::size_t>(
        login.slots != 0 ? login.slots : consume_number(cores).value_or(1), 1, most_shell_slots);
    talk_.open_slots(slots_);
    for (const std::string& old : earlier_tops(login.name, facts_.top)) talk_.defer("sweep " + old);
    free_.resize(slots_);
    std::iota(free_.begin(), free_.end(), 0);
  }

  bool is_lost() override { return talk_.is_lost(); }
  std::size_t slots() const override { return slots_; }

  Ending run(const Errand& errand, const Streams& streams, const Limits& limits) override {
    const PathMap map(facts_.top, errand);
    luggage_.bring(errand, map, talk_, limits.stop);
    const Slot slot(*this);
    return run_shell_job({talk_, facts_, errand, map, ++jobs_, slot.number}, streams, limits);
  }

  void discard(const Errand& errand) override {
    const PathMap map(facts_.top, errand);
    std::string script = R"(remove "$top")";
    for (const std::string& folder : errand.command.exchange.folders)
      script += R"( "$top"/)" + agent_word(map.place_of(folder));
    talk_.defer(script);
  }

  KernelNews kernel_news() override {
    std::string log;
    std::string taints;
    const std::array sinks{appending_to(taints), appending_to(log)};
    const std::scoped_lock lock(kernel_mutex_);
    if (talk_
            .ask("cat /proc/sys/kernel/tainted 2>/dev/null; say part 0; dmesg 2>&1; say part $?",
                 sinks)
            .back() != "0")
      throw Error(fmt::format("cannot watch the kernel of {}: {}", facts_.name,
                              trim(log).empty() ? "dmesg failed" : clip(last_line(log), 200)));
    std::string_view digits = taints;
    const std::uint64_t bits = consume_number(digits).value_or(0);
    KernelNews news;
    if (known_log_) news = {new_log_lines(*known_log_, log), bits & ~known_taints_};
    known_log_ = std::move(log);
    known_taints_ = bits;
    return news;
  }

 private:
  struct Slot {
    explicit Slot(ShellTarget& its_target) : target(its_target) {
      std::unique_lock lock(target.slots_mutex_);
      target.slot_freed_.wait(lock, [&] { return !target.free_.empty(); });
      number = target.free_.back();
      target.free_.pop_back();
    }
    Slot(const Slot&) = delete;
    Slot& operator=(const Slot&) = delete;
    ~Slot() {
      const std::scoped_lock lock(target.slots_mutex_);
      target.free_.push_back(number);
      target.slot_freed_.notify_one();
    }

    ShellTarget& target;
    std::size_t number = 0;
  };

  ShellTalk talk_;
  ShellFacts facts_;
  Luggage luggage_;
  std::atomic<std::size_t> jobs_ = 0;

  std::size_t slots_ = 1;
  std::mutex slots_mutex_;
  std::condition_variable slot_freed_;
  std::vector<std::size_t> free_;

  std::mutex kernel_mutex_;
  std::optional<std::string> known_log_;
  std::uint64_t known_taints_ = 0;
};

}  // namespace

std::unique_ptr<Target> log_in(const Login& login, const std::stop_token& stop) try {
  return std::make_unique<ShellTarget>(login, stop);
} catch (const TargetLost& lost) {
  throw Error(lost.message);
}

// The kernel drops old lines, so the new log starts with some end of the old one. Its first line
// may be cut. Where lines repeat, the longest such end counts.
std::string new_log_lines(std::string_view before, std::string_view now) {
  if (now.starts_with(before)) return std::string(now.substr(before.size()));
  const std::string_view whole = now.substr(now.find('\n') + 1);
  const std::string_view first = whole.substr(0, whole.find('\n') + 1);
  for (std::size_t at = 0;
       !first.empty() && (at = before.find(first, at)) != std::string_view::npos; ++at) {
    if (whole.starts_with(before.substr(at))) return std::string(whole.substr(before.size() - at));
  }
  return std::string(now);
}

}  // namespace assay
