// The bytes of a named buffer, aligned as direct I/O needs.
#pragma once

#include <cstdlib>
#include <memory>
#include <span>

#include "model/text.hpp"

namespace assay::ddtt {

class Buffer {
 public:
  static constexpr std::size_t largest = gibibyte;

  // Old bytes are kept, and new ones are 0. False if there is no room.
  bool resize(std::uint64_t size);

  std::span<unsigned char> bytes() const { return {data_.get(), size_}; }

 private:
  std::unique_ptr<unsigned char, void (*)(void*)> data_{nullptr, std::free};
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

// Sixteen bytes to a line, with offsets and text. Repeated lines become one `*`.
std::string hex_dump(std::span<const unsigned char> bytes);

}  // namespace assay::ddtt
