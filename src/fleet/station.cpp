#include "fleet/station.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "sys/clock.hpp"
#include "sys/file.hpp"
#include "sys/parallel.hpp"
#include "sys/path.hpp"
#include "sys/run_to_files.hpp"
#include "sys/spool.hpp"
#include "target/guest/guest.hpp"

namespace assay {
namespace {

// How many times its patience a target gets to come back.
constexpr double revival_factor = 4;

struct Stations {
  std::mutex mutex;
  std::map<std::string, Station> by_key;
};

Stations& stations() {
  static Stations all;
  return all;
}

}  // namespace

std::shared_ptr<Target> Station::reach(const std::stop_token& stop, const Warn& warn) {
  const std::scoped_lock lock(mutex_);
  if (is_gone_) throw Error(trouble_);
  if (target_ && !target_->is_lost()) return target_;
  target_.reset();
  const GuestPlan* plan = std::get_if<GuestPlan>(&destination_.way);
  try {
    target_ = plan != nullptr ? boot(*plan, stop)
                              : connect(std::get<Login>(destination_.way), stop, warn);
  } catch (const Error& error) {
    trouble_ = fmt::format("cannot {}{}: {}",
                           plan != nullptr ? "boot " + shown_path(plan->kernel)
                                           : "use the target " + destination_.name,
                           was_up_ ? " again" : "", error.what());
    is_gone_ = !stop.stop_requested();
    if (is_gone_ && was_up_ && warn) warn(trouble_);
    throw Error(trouble_);
  }
  was_up_ = true;
  return target_;
}

std::shared_ptr<Target> Station::boot(const GuestPlan& plan, const std::stop_token& stop) try {
  std::shared_ptr<Target> guest = boot_guest(plan, stop);
  KernelNews news = guest->kernel_news();
  if (!was_up_) boot_messages_ = std::move(news.messages);
  return guest;
} catch (const TargetLost& lost) {
  throw Error(lost.message);
}

std::shared_ptr<Target> Station::connect(const Login& login, const std::stop_token& stop,
                                         const Warn& warn) const {
  try {
    return log_in(login, stop);
  } catch (const Error& error) {
    if (destination_.revive.argv.empty() || stop.stop_requested()) throw;
    if (warn) warn(fmt::format("reviving {}: {}", destination_.name, error.what()));
  }
  const double seconds = revival_factor * login.patience;
  const TemporaryFolder output;
  const FileEnding revival = run_to_files(destination_.revive, {join(output.path(), "out")},
                                          {.timeout = seconds, .stop = stop});
  if (!revival.ending.succeeded()) {
    const std::string words = excerpt_of({}, revival.out, {}).text;
    throw Error(fmt::format("target-revive {}{}{}", ending_text(revival.ending),
                            trim(words).empty() ? "" : ": ", clip(last_line(words), 200)));
  }
  for (const double start = run_time();; sleep_seconds(0.5)) {
    try {
      return log_in(login, stop);
    } catch (const Error&) {
      if (stop.stop_requested() || run_time() > start + seconds) throw;
    }
  }
}

std::shared_ptr<Target> Station::current() const {
  const std::scoped_lock lock(mutex_);
  return target_;
}

void Station::drop(const std::shared_ptr<Target>& target) {
  const std::scoped_lock lock(mutex_);
  if (target_ == target) target_.reset();
}

std::vector<Station*> stations_of(const Test& test, std::size_t jobs) {
  std::vector<Station*> found;
  const std::scoped_lock lock(stations().mutex);
  for (const Destination& destination : destinations_of(test, jobs)) {
    Station* station = &stations().by_key.try_emplace(destination.key, destination).first->second;
    if (std::ranges::count(found, station) == 0) found.push_back(station);
  }
  return found;
}

void close_stations() {
  std::vector<Station*> all;
  for (auto& [key, station] : stations().by_key) all.push_back(&station);
  in_parallel(all.size(), [&](std::size_t i) { all[i]->drop(all[i]->current()); });
  stations().by_key.clear();
}

}  // namespace assay
