// Finds boards among the USB serial devices.
#pragma once

#include "model/settings.hpp"

namespace assay::board {

inline constexpr const char* no_board_found =
    "a test needs a board, and none was found on USB: plug one in, or name it with --ports";

struct FoundBoard {
  std::string port;
  std::string id;        // VENDOR:PRODUCT, and the serial number; empty if it is not on USB
  std::string firmware;  // empty if it did not answer
  std::string problem;   // then, why
};

// Probes the ports of the settings, or else the USB devices whose ids are known or in the settings.
// Nothing is sent to any other.
std::vector<FoundBoard> probe_boards(const Settings& settings);

// The ports of those that answer, and a warning for each other.
std::vector<std::string> find_boards(const Settings& settings, const Warn& warn);

}  // namespace assay::board
