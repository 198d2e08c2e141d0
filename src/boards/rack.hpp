// The boards of a run, and which of them are free.
#pragma once

#include <condition_variable>
#include <list>

#include "boards/board.hpp"
#include "formats/format.hpp"

namespace assay::board {

// The boards that one set of settings names.
class Rack final : public DevicePool {
 public:
  // Throws Error if there is none. Emulators, and ports that a setup may provide, open at first
  // use.
  Rack(const Test& test, const Host& host, Warn warn);

  std::size_t size() const { return size_; }
  std::size_t working() const override;

  // Waits until it can have them all. None if too few are left.
  std::vector<Board*> take(std::size_t count, const Test& test, const Attempt& attempt);
  void give_back(Board* board);
  void set_aside(Board* board);

 private:
  void open_ports(const Settings& settings);
  void start_emulators(const Test& test, const Attempt& attempt);

  Warn warn_;
  std::vector<std::string> ports_;  // those of the settings that are this machine's
  std::size_t size_ = 0;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  bool opened_ = false;
  std::optional<Error> failure_;  // to open
  std::list<Board> boards_;
  std::deque<Board*> free_;
};

// Then each board is a process of its own, and no rack is needed. Ports win over `interpreter`,
// unless only that is given by a flag.
bool uses_interpreter(const Settings& settings);

// For a test that needs so many boards.
std::optional<DeviceNeed> rack_need(const Test& test, std::size_t count);

}  // namespace assay::board
