#include "boards/usb_ports.hpp"

#include "build_parts.hpp"
#include "model/diagnostic.hpp"

#ifdef ASSAY_WITHOUT_USB

std::map<std::string, assay::board::UsbPort> assay::board::usb_ports() {
  throw Error(ASSAY_WITHOUT_USB);
}

#else

#include <fmt/format.h>
#include <libudev.h>

#include <memory>

#include "model/text.hpp"
#include "sys/library.hpp"

namespace assay::board {

std::map<std::string, UsbPort> usb_ports() {
  static const Library library("libudev.so.1");
#define ASSAY_UDEV(name) library.function<decltype(udev_##name)>("udev_" #name)
  const std::unique_ptr<udev, decltype(&udev_unref)> context(ASSAY_UDEV(new)(), ASSAY_UDEV(unref));
  const std::unique_ptr<udev_enumerate, decltype(&udev_enumerate_unref)> ttys(
      ASSAY_UDEV(enumerate_new)(context.get()), ASSAY_UDEV(enumerate_unref));
  ASSAY_UDEV(enumerate_add_match_subsystem)(ttys.get(), "tty");
  ASSAY_UDEV(enumerate_scan_devices)(ttys.get());
  std::map<std::string, UsbPort> ports;
  for (udev_list_entry* entry = ASSAY_UDEV(enumerate_get_list_entry)(ttys.get()); entry != nullptr;
       entry = ASSAY_UDEV(list_entry_get_next)(entry)) {
    const std::unique_ptr<udev_device, decltype(&udev_device_unref)> tty(
        ASSAY_UDEV(device_new_from_syspath)(context.get(), ASSAY_UDEV(list_entry_get_name)(entry)),
        ASSAY_UDEV(device_unref));
    const auto attribute = [&](const char* type, const char* name) -> std::string {
      udev_device* parent =
          ASSAY_UDEV(device_get_parent_with_subsystem_devtype)(tty.get(), "usb", type);
      const char* value =
          parent != nullptr ? ASSAY_UDEV(device_get_sysattr_value)(parent, name) : nullptr;
      return value != nullptr ? value : "";
    };
    const char* node = tty ? ASSAY_UDEV(device_get_devnode)(tty.get()) : nullptr;
    if (node == nullptr || attribute("usb_device", "idVendor").empty()) continue;
    const std::string id =
        attribute("usb_device", "idVendor") + ":" + attribute("usb_device", "idProduct");
    ports[node] = {fmt::format("{}:{}", id,
                               std::strtoul(attribute("usb_interface", "bInterfaceNumber").c_str(),
                                            nullptr, 16)),
                   std::string(trim(id + " " + attribute("usb_device", "serial")))};
  }
#undef ASSAY_UDEV
  return ports;
}

}  // namespace assay::board

#endif
