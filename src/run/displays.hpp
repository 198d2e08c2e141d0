// Private X servers for tests that open windows.
#pragma once

#include <memory>
#include <mutex>

#include "model/settings.hpp"
#include "sys/child.hpp"

namespace assay {

// An Xvfb that only holders of its cookie can reach, and only on this machine.
class Display {
 public:
  // `stem` is a path for its cookie and log.
  explicit Display(const std::string& stem);
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display();

  bool alive() const;
  EnvChanges environment() const;

 private:
  std::string cookie_file_;
  std::optional<Child> server_;
  std::string name_;
};

// Tests that run at the same time each get their own, so that no window covers another's.
class Displays {
 public:
  explicit Displays(std::string folder) : folder_(std::move(folder)) {}

  // Back in the pool once the last copy is gone.
  std::shared_ptr<const Display> borrow();

 private:
  std::string folder_;
  std::mutex mutex_;
  std::size_t started_ = 0;
  std::vector<std::shared_ptr<const Display>> free_;
};

}  // namespace assay
