// The API under test: a first-in, first-out ring that refuses a message when it is full.
#pragma once

#include <string>
#include <vector>

class Ring {
 public:
  explicit Ring(std::size_t capacity) : slots_(capacity) {}

  std::size_t size() const { return size_; }

  bool push(const std::string& message) {
    if (size_ == slots_.size()) return false;
    slots_[(first_ + size_++) % slots_.size()] = message;
    return true;
  }

  // The ring must not be empty.
  std::string pop() {
    std::string message = slots_[first_];
    first_ = (first_ + 1) % slots_.size();
    --size_;
    return message;
  }

 private:
  std::vector<std::string> slots_;
  std::size_t first_ = 0;
  std::size_t size_ = 0;
};
