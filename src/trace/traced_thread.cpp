#include "trace/traced_thread.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "model/diagnostic.hpp"

namespace assay {
namespace {

// From Linux 6.6 on. The listener and the caller then hand one processor back and forth.
constexpr unsigned long set_listener_flags = SECCOMP_IOW(4, __u64);
constexpr unsigned long wake_up_in_place = 1;

thread_local std::atomic<bool>* muting = nullptr;

// Calls are numbered, so this one shows whether any before it was lost.
void make_idle_call() {
  const OffTheRecord unseen;
  syscall(SYS_faccessat, AT_FDCWD, "", F_OK);
}

}  // namespace

TracedThread::TracedThread() : alarm_(eventfd(0, EFD_CLOEXEC)) {
  if (!alarm_) throw_errno("make", "an event descriptor");
  try {
    worker_ = std::jthread([this] { work(); });
    run(nullptr, [&] {
      listener_ = filter_.install();
      own_id_ = gettid();
      muting = &is_muted_;
    });
    ioctl(listener_.fd.get(), set_listener_flags, wake_up_in_place);
    server_ = std::jthread([this] { serve(); });
  } catch (const std::exception& error) {
    listener_.fd.close();
    retire();
    throw Error(error.what());
  }
  run(nullptr, make_idle_call);
}

TracedThread::~TracedThread() {
  retire();
  eventfd_write(alarm_.get(), 1);
}

void TracedThread::retire() {
  if (!worker_.joinable()) return;
  action_ = nullptr;
  asked_.give();
  worker_.join();
}

void TracedThread::run(std::shared_ptr<Trace> trace, const std::function<void()>& action) {
  {
    const std::scoped_lock lock(mutex_);
    trace_ = std::move(trace);
  }
  action_ = &action;
  asked_.give();
  done_.await();
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void TracedThread::work() {
  for (asked_.await(); action_ != nullptr; asked_.await()) {
    try {
      (*action_)();
    } catch (...) {
      failure_ = std::current_exception();
    }
    if (trace_) make_idle_call();
    done_.give();
  }
  is_retiring_ = true;
  make_idle_call();
}

// Nothing else ends a wait for a call, so the traced thread makes a last one.
void TracedThread::serve() {
  while (take_call() != own_id_ || !is_retiring_) {
  }
  std::array<pollfd, 2> watched{{{listener_.fd.get(), POLLIN, 0}, {alarm_.get(), POLLIN, 0}}};
  while (watched[1].revents == 0 && (watched[0].revents & POLLHUP) == 0) {
    if (poll(watched.data(), watched.size(), -1) > 0 && (watched[0].revents & POLLIN) != 0)
      take_call();
  }
  is_spent_ = true;
}

// A signal can end a caller's wait, and its call may then fail with EINTR, as it never would
// untraced. Such a call leaves a gap in the numbers, or cannot be answered.
pid_t TracedThread::take_call() {
  seccomp_notif request{};
  if (ioctl(listener_.fd.get(), SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) return 0;
  const std::scoped_lock lock(mutex_);
  const bool has_gap = last_call_ && request.id != *last_call_ + 1;
  last_call_ = request.id;
  const bool is_own = std::cmp_equal(request.pid, own_id_);
  if (trace_ && has_gap) trace_->note_lost_call();
  if (trace_ && !(is_own && is_muted_))
    trace_->see(filter_.call_of(request.data), Caller(request), {is_own, listener_.loses_rights});
  seccomp_notif_resp answer{.id = request.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
  const bool is_answered = ioctl(listener_.fd.get(), SECCOMP_IOCTL_NOTIF_SEND, &answer) == 0;
  if (trace_ && !is_answered && !listener_.waits_killably) trace_->note_lost_call();
  return static_cast<pid_t>(request.pid);
}

bool is_traced() { return muting != nullptr; }

void touch_listing(const std::string& folder) {
  if (!is_traced()) return;
  const Fd opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  syscall(SYS_getdents64, opened.get(), nullptr, 0);
}

OffTheRecord::OffTheRecord() {
  if (muting != nullptr) *muting = true;
}

OffTheRecord::~OffTheRecord() {
  if (muting != nullptr) *muting = false;
}

}  // namespace assay
