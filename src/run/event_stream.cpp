#include "run/event_stream.hpp"
#include <utility>

namespace assay {
namespace {

// To wake a listener for every event would cost a trivial test some percent of its time.
constexpr std::chrono::milliseconds gathering_time(10);

// Only what can be large is counted.
std::uint64_t size_of(const Verdict& verdict) {
  std::uint64_t size = verdict.outcome.message.size();
  for (const std::string& note : verdict.notes) size += note.size();
  for (const Difference& difference : verdict.differences) {
    size += sizeof difference;
    if (const auto* excerpt = std::get_if<Excerpt>(&difference)) size += excerpt->text.size();
    if (const auto* text = std::get_if<TextDifference>(&difference)) {
      for (const DiffRow& row : text->rows)
        size += sizeof row + row.expected.size() + row.actual.size();
    }
    if (const auto* failures = std::get_if<CheckDifference>(&difference)) {
      for (const FailedCheck& check : failures->checks) {
        size += check.line.size();
        for (const std::string& detail : check.details) size += sizeof(std::string) + detail.size();
      }
    }
  }
  return size;
}

std::uint64_t size_of(const Event& event) {
  return std::visit(
      [](const auto& kind) -> std::uint64_t {
        if constexpr (requires { kind.verdict; }) return sizeof(Event) + size_of(kind.verdict);
        return sizeof(Event);
      },
      event);
}

}  // namespace

EventStream::~EventStream() {
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
  }
  arrived_.notify_all();
  hurry_.notify_all();
  listeners_.clear();
}

void EventStream::subscribe(Listener listener) {
  listeners_.emplace_back([this, own = std::move(listener)] { deliver_to(own); });
}

void EventStream::publish(Event event) {
  const std::uint64_t size = size_of(event);
  const std::scoped_lock lock(mutex_);
  if (listeners_.empty()) return;
  waiting_.push_back({std::move(event), size, listeners_.size()});
  used_ += size;
  arrived_.notify_all();
}

void EventStream::deliver_to(const Listener& listener) {
  std::vector<Waiting*> batch;
  std::unique_lock lock(mutex_);
  for (std::uint64_t next = 0;; next += batch.size()) {
    const auto has_news = [&] { return next < delivered_ + waiting_.size(); };
    arrived_.wait(lock, [&] { return has_news() || closed_; });
    if (!has_news()) return;
    hurry_.wait_for(lock, gathering_time, [this] { return impatient_ != 0 || closed_; });
    batch.clear();
    for (std::size_t i = next - delivered_; i < waiting_.size(); ++i) batch.push_back(&waiting_[i]);
    lock.unlock();
    std::exception_ptr failure;
    for (const Waiting* each : batch) {
      try {
        listener(each->event);
      } catch (const std::exception&) {
        failure = std::current_exception();
      }
    }
    lock.lock();
    if (failure && !failure_) failure_ = failure;
    for (Waiting* each : batch) --each->readers;
    for (; !waiting_.empty() && waiting_.front().readers == 0; waiting_.pop_front()) {
      used_ -= waiting_.front().size;
      ++delivered_;
    }
    if (impatient_ != 0) freed_.notify_all();
  }
}

void EventStream::wait_until_below(std::uint64_t size, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  ++impatient_;
  hurry_.notify_all();
  freed_.wait(lock, stop, [&] { return used_ <= size; });
  --impatient_;
}

void EventStream::wait_for_room(const std::stop_token& stop) {
  if (used_ > room_) wait_until_below(room_, stop);
}

void EventStream::drain() {
  wait_until_below(0, {});
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

}  // namespace assay
