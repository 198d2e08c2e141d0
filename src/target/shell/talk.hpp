// The conversation with agent.sh, which many threads share.
#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <span>

#include "match/mark_finder.hpp"
#include "sys/link.hpp"
#include "target/target.hpp"

namespace assay {

// A word for the agent. It takes lines, so this has no newline.
std::string agent_word(std::string_view text);

// Every function throws TargetLost if the agent has gone, or has been silent for too long.
class ShellTalk {
 public:
  // `login` lacks only the script, its last argument.
  ShellTalk(std::string name, Command login, double patience);
  ShellTalk(const ShellTalk&) = delete;
  ShellTalk& operator=(const ShellTalk&) = delete;
  ~ShellTalk();

  // Starts the agent, with its scratch in `folder`, if that is given. Returns the words of its
  // greeting.
  Texts greet(const std::string& folder, const std::stop_token& stop);
  void open_slots(std::size_t count);

  // Each "part" notice ends what one of the sinks gets. Returns the rest of those notices.
  // `upload` is sent when the agent says "go". A stop then drops the login.
  Texts ask(const std::string& script, std::span<const Sink> sinks = {},
            const Content* upload = nullptr, const std::stop_token& stop = {});

  // Throws Error, with `action` and the script's last words, if that fails.
  void require(std::string_view action, const std::string& script, const Content* upload = nullptr,
               const std::stop_token& stop = {});

  // It goes before the next script.
  void defer(const std::string& script);

  // A worker's next notice about that job.
  std::optional<std::string> news_of(std::size_t job, double seconds);

  bool is_lost();
  [[noreturn]] void lose(std::string_view how);

 private:
  struct Piece {
    std::string text;
    bool is_notice = false;
  };

  void send(std::string_view bytes, const std::stop_token& stop = {});
  Piece next_piece(const std::stop_token& stop = {});
  bool wait_until(std::unique_lock<std::mutex>& lock, const std::function<bool()>& is_ready,
                  double seconds);
  void sort(std::string_view bytes);
  void take_notice(std::string notice);
  void note_loss(std::string_view how);

  const std::string name_;
  const double patience_;
  const std::string mark_;
  Link link_;
  std::mutex turn_;  // held for a whole question and its answer

  std::mutex mutex_;  // guards all below
  std::condition_variable heard_;
  bool is_reading_ = false;  // whoever waits reads for all
  MarkFinder marks_;
  std::optional<std::string> notice_;  // whose end has not come
  std::deque<Piece> answer_;
  std::multimap<std::size_t, std::string> news_;
  std::string deferred_;
  std::string loss_;
  bool has_greeted_ = false;
};

}  // namespace assay
