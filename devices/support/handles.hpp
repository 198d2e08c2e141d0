// The open devices of one grammar. Scripts know them by number, so a stale handle is no crash.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "support/status.hpp"

namespace devices {

template <typename Device>
class Handles {
 public:
  explicit Handles(const char* keyword) : keyword_(keyword) {}

  void add(Kwd_List& param, std::shared_ptr<Device> device) {
    const std::scoped_lock lock(mutex_);
    open_[++last_] = std::move(device);
    param.set(keyword_, last_);
  }

  std::shared_ptr<Device> of(const Kwd_List& param) {
    const std::scoped_lock lock(mutex_);
    const auto found = open_.find(param.getUnsigned(keyword_));
    if (found == open_.end())
      fail(param["DEVICE"].str(), std::string(keyword_) + " is not open", EBADF);
    return found->second;
  }

  APIRET close(Kwd_List& param) {
    return attempt(param, {}, [&] {
      const auto last_use = of(param);  // closing may be slow, so it waits until the lock is gone
      const std::scoped_lock lock(mutex_);
      open_.erase(param.getUnsigned(keyword_));
    });
  }

 private:
  const char* keyword_;
  std::mutex mutex_;
  std::map<std::uint64_t, std::shared_ptr<Device>> open_;
  std::uint64_t last_ = 0;
};

}  // namespace devices
