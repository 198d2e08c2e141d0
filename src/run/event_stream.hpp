// Carries a run's events to its listeners. Each listener has a thread of its own, so one that is
// held up, as by a paused reader of standard output, delays neither the tests nor the others.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "model/event.hpp"
#include "model/text.hpp"

namespace assay {

class EventStream {
 public:
  static constexpr std::uint64_t usual_room = 64 * mebibyte;

  // `room` is for the events that some listener has yet to get, in bytes.
  explicit EventStream(std::uint64_t room = usual_room) : room_(room) {}
  ~EventStream();  // delivers what is left

  // Before the first event. The listener gets every event, in order.
  void subscribe(Listener listener);

  // Never waits, so it may be called under a lock. Call wait_for_room() after releasing that.
  void publish(Event event);
  void wait_for_room(const std::stop_token& stop);

  // Waits until every listener has had every event. Throws what any of them threw.
  void drain();

 private:
  struct Waiting {
    Event event;
    std::uint64_t size = 0;
    std::size_t readers = 0;  // that have yet to get it
  };

  void deliver_to(const Listener& listener);
  void wait_until_below(std::uint64_t size, const std::stop_token& stop);

  const std::uint64_t room_;
  std::atomic<std::uint64_t> used_ = 0;

  std::mutex mutex_;  // guards all below
  std::deque<Waiting> waiting_;
  std::uint64_t delivered_ = 0;  // the events that have left `waiting_`
  std::size_t impatient_ = 0;    // threads that wait for the listeners
  bool closed_ = false;
  std::exception_ptr failure_;
  std::condition_variable arrived_;
  std::condition_variable hurry_;
  std::condition_variable_any freed_;
  std::vector<std::jthread> listeners_;
};

}  // namespace assay
