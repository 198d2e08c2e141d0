// A thread of assay that is under the filter, as is every process that it starts.
//
// What the thread itself reads, such as a reference, is traced too. So no format need declare
// inputs.
#pragma once

#include <semaphore.h>

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <thread>

#include "trace/call_filter.hpp"
#include "trace/trace.hpp"

namespace assay {

class TracedThread {
 public:
  // Throws Error if the system cannot trace, or forbids it.
  TracedThread();
  TracedThread(const TracedThread&) = delete;
  TracedThread& operator=(const TracedThread&) = delete;
  ~TracedThread();  // from then on, the watched calls of any process that is left fail

  // Waits for `action`, and throws what that threw. Until the next call, `trace` also gets the
  // calls of processes that are left.
  void run(std::shared_ptr<Trace> trace, const std::function<void()>& action);

  // Ends the thread, but goes on serving its processes.
  void retire();
  // After that: none of them is left.
  bool is_spent() const { return is_spent_; }

 private:
  // One thread waits until another lets it go on.
  class Turn {
   public:
    Turn() { sem_init(&count_, 0, 0); }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() { sem_destroy(&count_); }

    void give() { sem_post(&count_); }
    void await() {
      while (sem_wait(&count_) != 0) {
      }
    }

   private:
    sem_t count_{};  // GCC 12's std::binary_semaphore spins, and can miss its wake-up
  };

  void work();
  void serve();
  pid_t take_call();  // returns its caller, or 0

  const CallFilter& filter_ = CallFilter::instance();
  CallListener listener_;
  Fd alarm_;
  pid_t own_id_ = 0;

  std::atomic<bool> is_muted_ = false;
  std::atomic<bool> is_retiring_ = false;
  std::atomic<bool> is_spent_ = false;
  std::optional<std::uint64_t> last_call_;

  std::mutex mutex_;  // guards `trace_`
  std::shared_ptr<Trace> trace_;

  const std::function<void()>* action_ = nullptr;  // null ends the thread
  std::exception_ptr failure_;
  Turn asked_;
  Turn done_;
  std::jthread worker_;
  std::jthread server_;
};

// Whether the calling thread is one.
bool is_traced();

// For a thread that uses a folder's listing from before: makes that an input as if it were read
// now.
void touch_listing(const std::string& folder);

// While it lasts, what a traced thread itself does is left out. In another thread it does nothing.
class OffTheRecord {
 public:
  OffTheRecord();
  OffTheRecord(const OffTheRecord&) = delete;
  OffTheRecord& operator=(const OffTheRecord&) = delete;
  ~OffTheRecord();
};

}  // namespace assay
