#include "formats/ddtt/host/buffer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace assay::ddtt {

bool Buffer::resize(std::uint64_t size) {
  constexpr std::size_t page = 4096;
  if (size > largest) return false;
  if (!data_ || size > capacity_) {
    const std::size_t capacity = (size / page + 1) * page;
    auto* data = static_cast<unsigned char*>(std::aligned_alloc(page, capacity));
    if (data == nullptr) return false;
    std::ranges::copy(bytes(), data);
    data_.reset(data);
    capacity_ = capacity;
  }
  if (size > size_) std::fill(data_.get() + size_, data_.get() + size, 0);
  size_ = size;
  return true;
}

std::string hex_dump(std::span<const unsigned char> bytes) {
  constexpr std::size_t width = 16;
  std::string text;
  bool repeating = false;
  for (std::size_t offset = 0; offset < bytes.size(); offset += width) {
    const auto row = bytes.subspan(offset, std::min(width, bytes.size() - offset));
    const bool inner = offset != 0 && offset + width < bytes.size();
    const bool repeats = inner && std::ranges::equal(row, bytes.subspan(offset - width, width));
    if (repeats && !repeating) text += "\n*";
    repeating = repeats;
    if (repeats) continue;
    std::string letters(row.begin(), row.end());
    std::ranges::replace_if(letters, [](char c) { return c < ' ' || c > '~'; }, '.');
    text += fmt::format("\n{:08x}  {:<47}  |{}|", offset,
                        fmt::format("{:02x}", fmt::join(row, " ")), letters);
  }
  return text;
}

}  // namespace assay::ddtt
