// A value that nearly always is its default, and then takes the room of one pointer.
#pragma once

#include <memory>

namespace assay {

template <typename Value>
class Rare {
 public:
  Rare() = default;
  Rare(const Rare& other) : value_(other ? std::make_unique<Value>(*other) : nullptr) {}
  Rare(Rare&&) noexcept = default;
  Rare& operator=(Rare other) noexcept {
    value_.swap(other.value_);
    return *this;
  }

  // False while it has never been changed.
  explicit operator bool() const { return value_ != nullptr; }
  const Value& operator*() const {
    static const Value by_default{};
    return value_ ? *value_ : by_default;
  }
  const Value* operator->() const { return &**this; }

  Value& change() {
    if (!value_) value_ = std::make_unique<Value>();
    return *value_;
  }

 private:
  std::unique_ptr<Value> value_;
};

}  // namespace assay
