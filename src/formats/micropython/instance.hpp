// One party of a multi-instance test, whose lines assay reads as they come.
#pragma once

#include <memory>
#include <optional>

#include "boards/board.hpp"
#include "model/verdict.hpp"
#include "sys/command.hpp"

namespace assay::micropython {

class Instance {
 public:
  Instance() = default;
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  virtual ~Instance() = default;

  virtual void start(const std::string& script) = 0;
  // Waits a moment, and adds what it has printed. False once it has ended.
  virtual bool read_into(std::string& output) = 0;
  virtual void write(std::string_view line) = 0;
  // Waits for it to restart by itself. Throws Error if it does not.
  virtual void await_reboot(double seconds) = 0;

  std::optional<Verdict> crash;  // once it has ended
};

// `command` gets "-c SCRIPT".
std::unique_ptr<Instance> instance_in_process(Command command);
std::unique_ptr<Instance> instance_on(board::Board& board);

}  // namespace assay::micropython
