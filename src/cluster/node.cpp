#include "cluster/node.hpp"

#include <fmt/format.h>

#include "sys/clock.hpp"
#include "sys/process.hpp"

namespace assay::cluster {
namespace {

// Logging in, or a node's prolog, takes longer than any pause in the pulse.
constexpr double starting_factor = 4;

}  // namespace

Node::Node(const Launch& launch, const std::string& log, double patience, Warn warn)
    : name_(launch.node),
      patience_(patience),
      warn_(std::move(warn)),
      line_(launch.command, log),
      reader_([this](const std::stop_token& abandoned) { watch_over(abandoned); }) {}

Node::~Node() {
  dismiss();
  reader_.join();
}

void Node::dismiss() {
  const std::scoped_lock lock(mutex_, input_mutex_);
  in_service_ = false;
  line_.close_input();
}

bool Node::is_lost() const {
  const std::scoped_lock lock(mutex_);
  return !loss_.empty();
}

// If it cannot be written, the reader is about to find out why.
void Node::send(const Message& message) {
  const std::string bytes = framed(message);
  const std::scoped_lock lock(input_mutex_);
  write_all(line_.input(), bytes);
}

Body Node::exchange(Body request, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (!loss_.empty()) throw NodeLost(loss_);
  const std::uint64_t number = ++last_number_;
  Pending& pending = pending_[number];
  const auto send_unlocked = [&](const Message& message) {
    lock.unlock();
    send(message);
    lock.lock();
  };
  const auto is_settled = [&] { return pending.answer || !loss_.empty(); };
  send_unlocked({number, std::move(request)});
  if (!pending.answered.wait(lock, stop, is_settled)) {
    send_unlocked({0, Stop{}});
    pending.answered.wait(lock, is_settled);
  }
  std::optional<Body> answer = std::move(pending.answer);
  pending_.erase(number);
  if (!answer) throw NodeLost(loss_);
  return std::move(*answer);
}

void Node::take(Message message) {
  if (const auto* farewell = std::get_if<Farewell>(&message.body)) throw Error(farewell->reason);
  if (const auto* warning = std::get_if<Warning>(&message.body))
    warn_(fmt::format("{}: {}", name_, warning->text));
  if (message.number == 0) return;
  const std::scoped_lock lock(mutex_);
  const auto pending = pending_.find(message.number);
  if (pending == pending_.end() || pending->second.answer)
    throw Error("it answered what was not asked");
  in_service_ = true;
  pending->second.answer = std::move(message.body);
  pending->second.answered.notify_one();
}

// Returns at the end of the worker's output, and throws Error for any other end.
void Node::listen(const std::stop_token& abandoned) {
  Inbox inbox(true);
  for (double heard = run_time(); !abandoned.stop_requested();) {
    const double patience = patience_ * (inbox.awaits_greeting() ? starting_factor : 1);
    // The time is taken first: if this machine was the one to stall, there is input by now.
    const bool late = run_time() > heard + patience;
    if (becomes_readable(line_.output(), 200)) {
      if (!inbox.read_from(line_.output())) return;
      heard = run_time();
      while (auto message = inbox.next()) take(std::move(*message));
    } else if (late) {
      throw Error(fmt::format("it has said nothing for {:g}s (--worker-patience)", patience));
    }
  }
  throw Error("the run was interrupted");
}

void Node::watch_over(const std::stop_token& abandoned) {
  std::string loss;
  try {
    listen(abandoned);
    loss = line_.end(patience_);
  } catch (const Error& error) {
    loss = error.what();
    line_.end(0);
  }
  std::unique_lock lock(mutex_);
  if (in_service_ && !abandoned.stop_requested()) {
    warn_(fmt::format("lost the worker on {}: {}", name_, loss));
    // Its tests may hold locks until its warden has ended them.
    lock.unlock();
    sleep_seconds(kill_grace);
    lock.lock();
  }
  loss_ = std::move(loss);
  for (auto& [number, pending] : pending_) pending.answered.notify_one();
}

}  // namespace assay::cluster
