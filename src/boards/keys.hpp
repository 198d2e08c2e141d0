// The settings of board tests.
#pragma once

#include "settings/core_keys.hpp"

namespace assay::board {

NamedNumbers read_pace(const TomlValue& value);
NamedNumbers parse_pace(const std::string& word);
std::string parse_port(const std::string& word);
std::string read_usb_id(const TomlValue& value);

struct BoardKeys : KeyTable {
  Key<Texts> ports{*this,
                   {.name = "ports",
                    .read = read_list<read_string>,
                    .flag = {"--ports", "PORT",
                             "Boards: serial devices or socket://HOST:PORT (default: those on USB)",
                             KeyFlag::Takes::all},
                    .parse = as_list<parse_port>}};
  Key<std::uint64_t> baud{*this,
                          {.name = "baud",
                           .read = read_count,
                           .fallback = 115200,
                           .flag = {"--baud", "N", "The speed of their lines (default: 115200)"},
                           .parse = parse_count}};
  Key<NamedNumbers> pace{
      *this,
      {.name = "pace",
       .read = read_pace,
       .flag = {"--pace", "BYTES,SECONDS",
                "Pause so long after so many bytes, where firmware has no flow control",
                KeyFlag::Takes::pair},
       .parse = parse_pace}};
  Key<Texts> usb_ids{*this, {"usb-ids", read_list<read_usb_id>}};
  Key<CommandLine> emulator{*this, {"board-command", read_command}};
  Key<std::uint64_t> emulators{*this, {"board-count", read_count, 1}};
  Key<double> patience{*this, {"board-patience", read_seconds, 5}};
  Key<double> quiet_time{*this, {"quiet-time", read_seconds, 0.2}};
  Key<bool> host_expect{*this, {"host-expect", read_boolean}};

  // A suite's JSON or `assay engine` sets these.
  Key<bool> show_pass{*this, {"show-pass"}};
  Key<bool> hide_fail{*this, {"hide-fail"}};
  Key<std::string> results_dir{*this, {"results-dir"}};  // absolute
};

extern const BoardKeys board_keys;

// How fast a script goes to firmware that has no flow control. The micro:bit drops larger pieces.
struct Pace {
  std::size_t bytes = 32;
  double seconds = 0.002;
};
Pace pace_of(const Settings& settings);

}  // namespace assay::board
