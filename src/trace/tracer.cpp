#include "trace/tracer.hpp"

#include <fmt/format.h>
#include <malloc.h>

#include <climits>

#include "model/diagnostic.hpp"

namespace assay {
namespace {

// Each holds a thread and three descriptors.
constexpr std::size_t most_retired = 100;

}  // namespace

Tracer::Tracer(FileStates& states) : states_(states) {
  // Before glibc first shrinks a thread's heap, it opens a file of /proc while it holds that heap's
  // lock. In a traced thread, that would wait for a listener that may need the same lock.
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
}

std::unique_ptr<Tracer::Lane> Tracer::take_lane() {
  std::unique_lock lock(mutex_);
  retired_.remove_if([](const std::unique_ptr<Lane>& lane) { return lane->thread.is_spent(); });
  if (!idle_.empty()) {
    std::unique_ptr<Lane> lane = std::move(idle_.back());
    idle_.pop_back();
    return lane;
  }
  if (retired_.size() >= most_retired)
    throw Error(fmt::format("{} tests have left processes running", retired_.size()));
  lock.unlock();
  return std::make_unique<Lane>();
}

// A process that is left would be taken for one of the next action's. It is an orphan by now, or
// descends from one, though whose is not known.
void Tracer::give_back(std::unique_ptr<Lane> lane) {
  const bool is_clear = !lane->orphans.has_grown();
  if (!is_clear) lane->thread.retire();
  const std::scoped_lock lock(mutex_);
  is_clear ? idle_.push_back(std::move(lane)) : retired_.push_back(std::move(lane));
}

void Tracer::follow(TraceScope scope, const std::function<void()>& action,
                    std::shared_ptr<Trace>& trace, const Warn& on_obstacle) {
  std::unique_ptr<Lane> lane;
  try {
    lane = take_lane();
  } catch (const Error& error) {
    on_obstacle(error.what());
  }
  if (!lane) return action();
  trace = std::make_shared<Trace>(std::move(scope), states_);
  try {
    lane->thread.run(trace, action);
  } catch (...) {
    give_back(std::move(lane));
    throw;
  }
  give_back(std::move(lane));
}

}  // namespace assay
