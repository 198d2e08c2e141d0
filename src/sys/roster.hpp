// The processes that assay answers for, listed in memory that the warden process shares.
#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <shared_mutex>
#include <span>
#include <vector>
#include "sys/fd.hpp"

namespace assay {

class Roster {
 public:
  // More tests than this never run at once.
  static constexpr std::size_t capacity = 8192;

  static Roster& instance();

  // Held shared while a child is started, reaped or signalled, and exclusively while orphans are
  // reaped or everything is signalled. So no id is signalled after it could have been reused.
  std::shared_mutex& mutex() { return mutex_; }

  // Children that a Child object owns and will reap.
  void add(pid_t pid);
  void remove(pid_t pid);
  bool owns(pid_t pid) const;

  // Processes that tests left behind, which the kernel has handed to assay.
  void set_orphans(std::span<const pid_t> pids);

  std::vector<pid_t> all() const;

 private:
  Roster();

  using Slots = std::array<std::atomic<pid_t>, capacity>;
  struct Lists {
    Slots owned;
    Slots orphans;
  };
  Lists* lists_;
  std::shared_mutex mutex_;
};

// Of all of its threads.
std::vector<pid_t> children_of(pid_t pid);

// Of this process, living or unreaped. The kernel hands every orphan to that thread.
std::vector<pid_t> children_of_first_thread();

// Tells cheaply whether that list has gained a process.
class OrphanList {
 public:
  OrphanList();
  // Since it was made. Also true if the kernel has no such list.
  bool has_grown() const;

 private:
  std::vector<pid_t> sorted() const;

  Fd file_;
  std::vector<pid_t> known_;
};

// Signals the group that `leader` leads, and every descendant, in that group or not.
void signal_family(pid_t leader, int signal);

}  // namespace assay
