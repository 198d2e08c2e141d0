// A program that leads to another machine, such as ssh or QEMU, and that assay talks through.
#pragma once

#include <optional>

#include "sys/child.hpp"
#include "sys/file.hpp"

namespace assay {

// One thread may read while another writes.
class Link {
 public:
  explicit Link(const Command& command);

  // Waits up to `seconds` for its output. False once that has ended.
  bool read_into(std::string& input, double seconds);

  // Waits up to `seconds` for room. What a program that has ended cannot take counts as written.
  std::size_t write_some(std::string_view bytes, double seconds);

  // Ends its input, and gives it so long to exit. Returns how it ended, as in "exited with 255: No
  // route to host".
  std::string close(double seconds);

 private:
  NamelessFile errors_;
  Fd socket_;
  std::optional<Child> child_;
  std::string ending_;
};

}  // namespace assay
