// Lists this machine's USB serial devices, through udev.
#pragma once

#include <map>
#include <string>

namespace assay::board {

struct UsbPort {
  std::string id;  // VENDOR:PRODUCT:INTERFACE
  std::string shown_id;
};

// By the device's path.
std::map<std::string, UsbPort> usb_ports();

}  // namespace assay::board
