// An open SCSI device: which commands it may be sent, and what its answers mean.
#pragma once

#include <mutex>

#include "scsi/transport.hpp"
#include "support/status.hpp"

namespace devices {

// SCSI's numbers are big-endian. Bytes past the end count as 0.
std::uint64_t number_at(std::span<const unsigned char> bytes, std::size_t offset,
                        std::size_t width);
void put_number(Bytes& bytes, std::size_t offset, std::size_t width, std::uint64_t value);

class Unit {
 public:
  // Opens DEVICE.
  explicit Unit(const Kwd_List& param);

  const std::string& name() const { return name_; }

  // Sets the sense keywords, and returns how many bytes were transferred. Throws Trouble unless the
  // status is good.
  std::size_t run(Kwd_List& param, const Bytes& cdb, Direction direction = Direction::none,
                  std::span<unsigned char> data = {});

  // The answer, of `least` to `most` bytes.
  Bytes ask(Kwd_List& param, const Bytes& cdb, std::size_t least, std::size_t most);

 private:
  std::string name_;
  bool writes_;
  unsigned type_ = 0;  // SCSI's peripheral device type
  std::mutex mutex_;
  std::unique_ptr<Transport> transport_;
};

}  // namespace devices
