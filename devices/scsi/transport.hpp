// Carries one SCSI command to a device, and brings back its answer.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace devices {

using Bytes = std::vector<unsigned char>;

enum class Direction { none, in, out };

struct Reply {
  int status = 0;  // SCSI's own
  std::size_t transferred = 0;
  Bytes sense;
};

class Transport {
 public:
  virtual ~Transport() = default;

  // Throws Trouble if no answer comes.
  virtual Reply send(Bytes cdb, Direction direction, std::span<unsigned char> data) = 0;
};

// `timeout` is for each command, in seconds. With `writes`, a busy device is refused.
std::unique_ptr<Transport> open_sg_io(const std::string& path, bool writes, int timeout);
std::unique_ptr<Transport> open_iscsi(const std::string& url, bool writes, int timeout);

}  // namespace devices
