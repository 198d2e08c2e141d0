// Memory in which the script host keeps its account, and which assay reads once the host is gone.
// So the account costs no system call, and outlives any death: a signal, _exit or SIGKILL.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

#include <functional>
#include <span>
#include "model/verdict.hpp"

namespace assay::ddtt {

template <std::size_t Room>
class FixedText {
 public:
  void set(std::string_view text) {
    size_.store(text.copy(bytes_.data(), Room), std::memory_order_release);
  }
  // False if there is no room.
  bool append(std::string_view text) {
    if (size_ + text.size() > Room) return false;
    text.copy(bytes_.data() + size_, text.size());
    size_.store(size_ + text.size(), std::memory_order_release);
    return true;
  }
  bool is_full() const { return size_ == Room; }
  std::string_view get() const { return {bytes_.data(), std::min(size_.load(), Room)}; }

 private:
  std::atomic<std::size_t> size_;  // changed last, since death may come at any moment
  std::array<char, Room> bytes_;
};

// A copy of a keyword, since a stub may use more of them than its grammar lists.
struct KeywordCopy {
  std::size_t alias;
  bool is_set;
  FixedText<40> name;
  FixedText<80> value;
};

// Written by one thread only, and on cache lines of its own.
struct alignas(64) Activity {
  std::uint64_t checks;
  std::uint64_t failed;
  bool ended_process;                     // this thread crashed, or called exit
  FixedText<2048> doing;                  // empty once the thread has reached its end
  std::size_t alias;                      // whose keywords that uses
  std::array<KeywordCopy, 100> keywords;  // the thread's first ones
};

// A line with the keywords of the alias that `doing` does not show; no line if there are none.
std::vector<std::string> other_keywords(const Activity& activity);

// The newest entries of a busy log. They belong at `offset` in its file, and may be there already.
struct Backlog {
  std::atomic<std::uint64_t> offset;
  FixedText<16 * kibibyte> entries;
};

class Ledger {
 public:
  // The host's main thread, and those of the script.
  static constexpr std::size_t most_activities = 1025;

  Ledger();                 // a new one, in assay
  explicit Ledger(int id);  // the same one, in the host
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;
  ~Ledger();

  int id() const { return id_; }

  // For a host in a guest, whose memory assay cannot share. restore() throws Error if the bytes are
  // damaged.
  std::string saved() const;
  void restore(std::string_view bytes);

  Activity& new_activity();
  std::span<const Activity> activities() const;

  // Logs are numbered in the order of their findings.
  Backlog& new_log(const Excerpt& log);
  const Backlog& backlog(std::size_t log) const { return pages_->backlogs.at(log); }

  // A finding is a part of the verdict: a failure, a skip, a note, or the name of a log. Only
  // so many failures and notes are kept, but all are counted. `make` is not called for the others.
  void add_failure(const std::function<Verdict()>& make, bool always = false);
  void add_note(std::string note);
  void add_skip(std::string reason) { add(verdict_of(Status::skip, std::move(reason))); }

  std::vector<Verdict> findings() const;
  std::uint64_t failures() const { return pages_->failures; }
  std::uint64_t notes() const { return pages_->notes; }

  // The host came to its own end, and no stub or library ended it sooner.
  void set_complete() { pages_->complete = true; }
  bool complete() const { return pages_->complete; }

 private:
  // All zeros at first. Only the pages that are touched take memory.
  struct Pages {
    std::atomic<bool> complete;
    std::atomic<std::uint64_t> failures;
    std::atomic<std::uint64_t> notes;
    std::atomic<std::size_t> activity_count;
    std::atomic<std::size_t> findings_size;
    std::array<Activity, most_activities> activities;
    std::array<Backlog, most_activities> backlogs;
    std::array<char, 8 * mebibyte> findings;  // each is a length, and that many bytes
  };

  void add(const Verdict& finding);
  void for_each_used_part(const std::function<void(std::span<char>)>& visit) const;

  int id_;
  Pages* pages_ = nullptr;
  std::mutex mutex_;
  std::size_t logs_ = 0;
};

}  // namespace assay::ddtt
