#include "formats/micropython/multi_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "boards/raw_repl.hpp"
#include "formats/ending.hpp"
#include "settings/core_keys.hpp"
#include "sys/clock.hpp"
#include "sys/path.hpp"

namespace assay::micropython {
namespace {

constexpr std::string_view multitest_source =
#include "formats/micropython/multitest.py.inc"
    ;
constexpr std::size_t most_instances = 100;
constexpr std::size_t most_metrics = 100;
constexpr double longest_silence = 10;
// Bluetooth stacks and the ESP8266 print such lines of their own accord.
constexpr auto chatter = std::to_array<std::string_view>(
    {"libusb: error ", "USB Path: ", "hci_transport_h2_libusb.c", "hci_number_completed_packet",
     "HCI packet count mismatch (", " ets_task("});

// References have bytes beyond ASCII as escapes.
std::string as_ascii(std::string_view line) {
  std::string text;
  for (const char c : trim_right(line)) {
    const auto byte = static_cast<unsigned char>(c);
    text += byte < 0x80 ? std::string(1, c) : fmt::format("\\x{:02x}", byte);
  }
  return text;
}

class MultiRun {
 public:
  MultiRun(const Test& test, const Attempt& attempt,
           std::span<const std::unique_ptr<Instance>> instances, Texts& metrics)
      : test_(test),
        limits_(limits_of(test, attempt)),
        script_(board::script_for_board(test.path)),
        metrics_(metrics) {
    for (const auto& instance : instances) parties_.push_back({instance.get(), parties_.size()});
  }

  // Each starts once the one before has said NEXT. Then all run to their ends.
  ScriptRun run() && {
    for (Party& party : parties_) {
      if (is_over()) break;
      start(party, fmt::format("instance{}", party.number));
      while (!is_over() && !party.is_ready && listen(party)) {
      }
      party.is_ready = true;
    }
    for (Party& party : parties_) party.heard = run_time();
    for (bool is_any_running = true; is_any_running && !is_over();) {
      is_any_running = false;
      for (Party& party : parties_)
        is_any_running = (!is_over() && listen(party)) || is_any_running;
    }
    for (const Party& party : parties_) {
      run_.output += fmt::format("--- instance{} ---\n{}", party.number,
                                 party.lines.empty() ? "\n" : party.lines);
    }
    return std::move(run_);
  }

 private:
  struct Party {
    Instance* instance = nullptr;
    std::size_t number = 0;
    bool is_running = false;
    bool is_ready = false;
    double heard = 0;
    std::string unread;
    std::string lines;
  };

  bool is_over() const { return run_.abnormal.has_value(); }

  void start(Party& party, std::string_view function) {
    party.instance->start(fmt::format("{}{}\n{}{}()\nmultitest.flush()\n", script_,
                                      multitest_source, shared_, function));
    party.is_running = true;
    party.heard = run_time();
  }

  void end_as(Ending::Kind kind) {
    run_.abnormal = abnormal_verdict(test_, {kind}, Cause::mismatch);
  }

  static void blame(const Party& party, Verdict verdict, std::optional<Verdict>& place) {
    verdict.outcome.message = fmt::format("instance{}: {}", party.number, verdict.outcome.message);
    if (!place) place = std::move(verdict);
  }

  // False once it has ended, and all of its lines are taken.
  bool listen(Party& party) {
    if (party.is_running && !contains(party.unread, '\n')) read(party);
    const std::size_t end = party.unread.find('\n');
    if (end == std::string::npos) return party.is_running;
    const std::string line = as_ascii(std::string_view(party.unread).substr(0, end));
    party.unread.erase(0, end + 1);
    if (std::ranges::none_of(chatter,
                             [&](std::string_view words) { return contains(line, words); }))
      party.is_ready ? take_line(party, line) : take_first_line(party, line);
    return true;
  }

  void read(Party& party) {
    const std::size_t old_size = party.unread.size();
    party.is_running = party.instance->read_into(party.unread);
    if (party.unread.size() != old_size) party.heard = run_time();
    size_ += party.unread.size() - old_size;
    if (!party.is_running && !party.unread.empty() && !party.unread.ends_with('\n'))
      party.unread += '\n';
    if (const std::optional<Verdict>& crash = party.instance->crash)
      blame(party, *crash, crash->outcome.cause == Cause::signal ? run_.abnormal : run_.raised);

    if (limits_.stop.stop_requested()) {
      end_as(Ending::Kind::stopped);
    } else if (size_ > limits_.max_output) {
      end_as(Ending::Kind::flooded);
    } else if (limits_.timeout > 0 && run_time() > started_ + limits_.timeout) {
      end_as(Ending::Kind::timed_out);
    } else if (party.is_running && !core_keys.timeout.is_set(*test_.settings) &&
               run_time() > party.heard + longest_silence) {
      blame(party,
            failure(Cause::timeout, fmt::format("it printed nothing for {:g}s", longest_silence)),
            run_.abnormal);
    }
  }

  // An earlier instance may lack the same feature, and have raised an exception. A crash still
  // counts.
  void skip_for(const Party& party) {
    for (Party& other : std::span(parties_).first(party.number)) {
      for (std::size_t size = SIZE_MAX;
           other.is_running && !is_over() && size != other.unread.size();) {
        size = other.unread.size();
        read(other);
      }
    }
    if (is_over()) return;
    run_.raised.reset();
    run_.abnormal = verdict_of(Status::skip, fmt::format("instance{} printed SKIP", party.number));
  }

  // One that comes before its NEXT.
  void take_first_line(Party& party, std::string_view line) {
    if (consume(line, "SET ")) {
      shared_.append(line) += '\n';
    } else if (line == "SKIP") {
      skip_for(party);
    } else if (line == "NEXT") {
      party.is_ready = true;
    } else {
      party.lines.append(line) += '\n';
    }
  }

  void take_line(Party& party, std::string_view line) {
    if (line.starts_with("BROADCAST ")) {
      for (Party& other : parties_) {
        if (&other != &party && other.is_running) other.instance->write(fmt::format("{}\n", line));
      }
    } else if (consume(line, "OUTPUT_METRIC ")) {
      if (metrics_.size() < most_metrics) metrics_.push_back(clip(line, kibibyte));
    } else {
      party.lines.append(line) += '\n';
      if (consume(line, "WAIT_FOR_REBOOT ")) resume_after_reboot(party, split_words(line));
    }
  }

  // The words are the function to go on with, and the milliseconds that the reboot will take.
  void resume_after_reboot(Party& party, std::vector<std::string_view> words) {
    if (words.size() != 2) return;
    party.instance->await_reboot(longest_silence +
                                 static_cast<double>(consume_number(words[1]).value_or(0)) / 1000);
    party.unread.clear();
    start(party, words[0]);
    for (Party& each : parties_) each.heard = run_time();
  }

  const Test& test_;
  const Limits limits_;
  const std::string script_;
  Texts& metrics_;
  const double started_ = run_time();
  std::vector<Party> parties_;
  std::string shared_;  // the assignments that earlier instances have made for later ones
  std::uint64_t size_ = 0;
  ScriptRun run_;
};

}  // namespace

std::size_t instances_in(std::string_view script) {
  std::size_t count = 0;
  for (std::string_view line : split_lines(without_bom(script))) {
    const auto number = consume(line, "def instance") ? consume_number(line) : std::nullopt;
    if (!number || !line.starts_with("()")) continue;
    if (*number >= most_instances)
      throw Error(fmt::format("a test can have at most {} instances", most_instances));
    count = std::max<std::size_t>(count, *number + 1);
  }
  return count;
}

ScriptRun run_instances(const Test& test, const Attempt& attempt,
                        std::span<const std::unique_ptr<Instance>> instances, Texts& metrics) {
  return MultiRun(test, attempt, instances, metrics).run();
}

}  // namespace assay::micropython
