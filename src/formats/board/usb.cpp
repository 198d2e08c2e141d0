#include "formats/board/usb.hpp"

#include <fmt/format.h>
#include <libudev.h>

#include <algorithm>

#include "formats/board/board.hpp"
#include "sys/library.hpp"
#include "sys/parallel.hpp"
#include "sys/path.hpp"

namespace assay::board {
namespace {

// VENDOR, VENDOR:PRODUCT or VENDOR:PRODUCT:INTERFACE.
constexpr auto known_usb_ids = std::to_array<std::string_view>({
    "f055",         // pyboard, and other ports with MicroPython's own ids
    "2e8a:0005",    // Raspberry Pi Pico
    "303a",         // Espressif's native USB
    "0d28:0204",    // micro:bit, through DAPLink
    "0483:374b",    // ST-LINK on Nucleo boards
    "0403:6001",    // FTDI bridges
    "0403:6010:1",  // ... whose first port is JTAG
    "0403:6011:2",  // ... with four ports, of which SG Wireless boards use the third
    "0403:6014", "0403:6015",
    "10c4:ea60",  // Silicon Labs bridges
    "1a86:7523",  // WCH bridges
    "1a86:55d3", "1a86:55d4",
    "067b:2303",  // Prolific bridges
});

struct UsbPort {
  std::string id;  // VENDOR:PRODUCT:INTERFACE
  std::string shown_id;
};

// By the device's path.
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

void probe(FoundBoard& found, const BoardSettings& settings) try {
  Board board(found.port, SerialLine(found.port, settings.baud));
  board.assign({.board = settings}, {});
  found.firmware = board.firmware();
} catch (const Error& error) {
  found.problem = error.what();
}

}  // namespace

std::vector<FoundBoard> probe_boards(const BoardSettings& settings) {
  std::map<std::string, UsbPort> usb = usb_ports();
  std::vector<FoundBoard> boards;
  for (const auto& port : usb) {
    const auto fits = [&](std::string_view id) {
      return (port.second.id + ":").starts_with(fmt::format("{}:", id));
    };
    if (settings.ports.empty() &&
        (std::ranges::any_of(known_usb_ids, fits) || std::ranges::any_of(settings.usb_ids, fits))) {
      boards.push_back({port.first, port.second.shown_id});
    }
  }
  for (const std::string& port : settings.ports)
    boards.push_back({port, usb[real_path(port)].shown_id});
  in_parallel(boards.size(), [&](std::size_t i) { probe(boards[i], settings); });
  return boards;
}

std::vector<std::string> find_boards(const BoardSettings& settings, const Warn& warn) {
  std::vector<std::string> ports;
  for (const FoundBoard& board : probe_boards(settings)) {
    if (board.problem.empty()) {
      ports.push_back(board.port);
    } else {
      warn(contains(board.problem, board.port)
               ? board.problem
               : fmt::format("{} is not used: {}", board.port, board.problem));
    }
  }
  return ports;
}

}  // namespace assay::board
