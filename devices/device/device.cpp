// The stubs of DEVICE.GRA, which touch no device.
#include <algorithm>

#include "support/sectors.hpp"

using namespace devices;

namespace {

// It depends on the place, so a sector that lands elsewhere is found. This is SplitMix64's mixing.
unsigned char pattern_byte(std::uint64_t seed, std::uint64_t offset) {
  std::uint64_t word = (offset / 8 + 1) * 0x9E3779B97F4A7C15U + seed * 0xD1342543DE82EF95U;
  word = (word ^ (word >> 30U)) * 0xBF58476D1CE4E5B9U;
  word = (word ^ (word >> 27U)) * 0x94D049BB133111EBU;
  return static_cast<unsigned char>((word ^ (word >> 31U)) >> (offset % 8 * 8));
}

}  // namespace

APIRET _export LAST_ERROR(Kwd_List& param) {
  param.set("ERRNO", param["ERRNO"]);
  return 0;
}

APIRET _export MAY_WRITE(Kwd_List& param) {
  param.set("WRITABLE", param.mayWrite(device_of(param)));
  return 0;
}

APIRET _export PATTERN(Kwd_List& param) {
  return attempt(param, {}, [&] {
    const Sectors sectors = sectors_of(param, param.getUnsigned("SECTORSIZE"));
    const std::uint64_t seed = param.getUnsigned("SEED");
    std::uint64_t offset = sectors.offset();
    for (unsigned char& byte : param.buffer(param["BUFFER"], sectors.bytes()))
      byte = pattern_byte(seed, offset++);
  });
}

APIRET _export VERIFY(Kwd_List& param) {
  return attempt(param, {}, [&] {
    const Sectors sectors = sectors_of(param, param.getUnsigned("SECTORSIZE"));
    const Kwd_Buffer buffer = buffer_for(param, sectors);
    const std::uint64_t seed = param.getUnsigned("SEED");
    for (std::size_t i = 0; i < buffer.size(); ++i) {
      const unsigned wanted = pattern_byte(seed, sectors.offset() + i);
      if (buffer[i] == wanted) continue;
      std::ostringstream message;
      message << param["DEVICE"] << ": sector " << sectors.first + i / sectors.size << ", byte "
              << i % sectors.size << std::hex << ": 0x" << int{buffer[i]} << " should be 0x"
              << wanted;
      throw Trouble{"DIFFERS", 0, message.str()};
    }
  });
}

APIRET _export PLAN_SCAN(Kwd_List& param) {
  return attempt(param, {"TURNS", "NEXT"}, [&] {
    const std::uint64_t sectors = std::min(param.getUnsigned("SECTORS"), param.getUnsigned("SCAN"));
    const std::uint64_t count = param.getUnsigned("COUNT");
    // A loop of no turns would pass without a look at the device.
    if (count == 0 || sectors < count)
      fail(param["DEVICE"].str(), "there are too few sectors to scan", EINVAL);
    param.set("TURNS", sectors / count);
  });
}

APIRET _export PEEK(Kwd_List& param) {
  return attempt(param, {"VALUE"}, [&] {
    const Kwd_Buffer buffer = param.buffer(param["BUFFER"]);
    const std::uint64_t width = number_of(param, "WIDTH", std::min<std::size_t>(8, buffer.size()));
    const std::uint64_t offset = number_of(param, "OFFSET", buffer.size() - width);
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < width; ++i) value = value << 8U | buffer[offset + i];
    param.set("VALUE", value);
  });
}
