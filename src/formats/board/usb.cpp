#include "formats/board/usb.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/board/board.hpp"
#include "formats/board/usb_ports.hpp"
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
    "0403:6014",
    "0403:6015",
    "10c4:ea60",  // Silicon Labs bridges
    "1a86:7523",  // WCH bridges
    "1a86:55d3",
    "1a86:55d4",
    "067b:2303",  // Prolific bridges
});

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
