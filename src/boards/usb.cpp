#include "boards/usb.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "boards/board.hpp"
#include "boards/keys.hpp"
#include "boards/usb_ports.hpp"
#include "sys/parallel.hpp"
#include "sys/path.hpp"

namespace assay::board {
namespace {

// Each is VENDOR, VENDOR:PRODUCT or VENDOR:PRODUCT:INTERFACE. The products are those of
// MicroPython's board files: their vendors also sell what a probe would reset or disturb.
constexpr std::string_view known_usb_ids =
    // pyboard and other ports with MicroPython's own ids, and Espressif's native USB
    "f055 303a "
    // Raspberry Pi Pico, and the boards of Pimoroni, Waveshare, Soldered and Cytron
    "2e8a:0005 2e8a:1002 2e8a:101f 2e8a:1020 2e8a:1021 2e8a:10ec 2e8a:110a 16d0:08c7 "
    // Arduino
    "2341:025a 2341:025e 2341:0468 2341:055b 2341:055f 2341:0564 2341:0566 2341:056b "
    // Adafruit
    "239a:80f2 239a:80f8 239a:80fe 239a:814f "
    // SparkFun
    "1b4f:0025 1b4f:0026 1b4f:0038 1b4f:0039 1b4f:0044 1b4f:0046 1b4f:0047 "
    // Seeed, Olimex, Silicognition, Pololu and OpenMV
    "2886:0045 15ba:0046 1209:f502 1ffb:2043 1ffb:2044 37c5:1206 37c5:16e3 "
    // DAPLink on the micro:bit, and ST-LINK V2-1 and V3 on Nucleo boards
    "0d28:0204 0483:374b 0483:3752 0483:374e 0483:374f 0483:3753 0483:3754 "
    // FTDI bridges. Of two ports the first is JTAG, and of four SG Wireless boards use the third.
    "0403:6001 0403:6010:1 0403:6011:2 0403:6014 0403:6015 "
    // Bridges from Silicon Labs, WCH and Prolific
    "10c4:ea60 1a86:7523 1a86:55d3 1a86:55d4 067b:2303";

void probe(FoundBoard& found, const Settings& settings) try {
  Board board(found.port, SerialLine(found.port, board_keys.baud.of(settings)));
  board.assign(settings, {});
  found.firmware = board.firmware();
} catch (const Error& error) {
  found.problem = error.what();
}

}  // namespace

std::vector<FoundBoard> probe_boards(const Settings& settings) {
  std::map<std::string, UsbPort> usb = usb_ports();
  std::vector<FoundBoard> boards;
  for (const auto& port : usb) {
    const auto fits = [&](std::string_view id) {
      return (port.second.id + ":").starts_with(fmt::format("{}:", id));
    };
    if (board_keys.ports.of(settings).empty() &&
        (std::ranges::any_of(split_words(known_usb_ids), fits) ||
         std::ranges::any_of(board_keys.usb_ids.of(settings), fits))) {
      boards.push_back({port.first, port.second.shown_id});
    }
  }
  for (const std::string& port : board_keys.ports.of(settings))
    boards.push_back({port, usb[real_path(port)].shown_id});
  in_parallel(boards.size(), [&](std::size_t i) { probe(boards[i], settings); });
  return boards;
}

std::vector<std::string> find_boards(const Settings& settings, const Warn& warn) {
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
