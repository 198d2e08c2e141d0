// A machine for as long as assay runs. After a loss it is logged in to, or booted, again.
#pragma once

#include <mutex>

#include <atomic>
#include "fleet/destination.hpp"

namespace assay {

// Any thread may call it.
class Station {
 public:
  explicit Station(Destination destination) : destination_(std::move(destination)) {}

  const Destination& destination() const { return destination_; }
  bool is_guest() const { return std::holds_alternative<GuestPlan>(destination_.way); }

  // Throws Error if the machine cannot be had, and then always does.
  std::shared_ptr<Target> reach(const std::stop_token& stop, const Warn& warn);

  // Null unless it is up just now.
  std::shared_ptr<Target> current() const;

  // The next reach() starts afresh, unless this one has been replaced already.
  void drop(const std::shared_ptr<Target>& target);

  bool is_gone() const { return is_gone_; }

  // The kernel's messages from a guest's first boot.
  const std::string& boot_messages() const { return boot_messages_; }

 private:
  std::shared_ptr<Target> boot(const GuestPlan& plan, const std::stop_token& stop);
  std::shared_ptr<Target> connect(const Login& login, const std::stop_token& stop,
                                  const Warn& warn) const;

  const Destination destination_;
  mutable std::mutex mutex_;
  std::shared_ptr<Target> target_;
  bool was_up_ = false;
  std::string trouble_;
  std::atomic<bool> is_gone_ = false;
  std::string boot_messages_;
};

// Those that may run the test. They are kept until close_stations(), so that one login serves both
// the listing of cases and the run. `jobs` is -j, or 0.
std::vector<Station*> stations_of(const Test& test, std::size_t jobs);

// Logs out of all, and ends the guests. None may be in use.
void close_stations();

}  // namespace assay
