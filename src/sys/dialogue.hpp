// A running program that assay both types to and reads from.
#pragma once

#include <optional>

#include "sys/child.hpp"
#include "sys/process.hpp"
#include "sys/serial_line.hpp"

namespace assay {

class Dialogue {
 public:
  // What its three standard streams are. A bare terminal neither echoes nor acts on any key.
  enum class Through { socket, terminal, bare_terminal };

  Dialogue(Command command, Through through);

  // Waits up to `seconds` for output, or also for room to write. False once the output has ended.
  bool read_into(std::string& output, double seconds, bool until_writable = false);
  // What a program that has ended cannot take counts as written.
  std::size_t write_some(std::string_view bytes);

  const Child& child() const { return *child_; }
  // For a program whose output has ended. One that does not exit soon is killed.
  Ending end();

 private:
  std::optional<SerialLine> line_;
  std::optional<Child> child_;
};

}  // namespace assay
