// A two-way line to a board, whatever carries it.
#pragma once

#include <string>
#include <string_view>

#include "model/diagnostic.hpp"

namespace assay {

// The other end has gone.
class LineLost : public Error {
 public:
  using Error::Error;
};

class BoardLine {
 public:
  virtual ~BoardLine() = default;

  virtual bool is_program() const = 0;
  virtual bool can_reopen() const = 0;
  // Closes and opens it again, which restarts a program. False if that fails.
  virtual bool reopen() = 0;

  // Waits up to `seconds` for input, or also for room to write. These two throw LineLost.
  virtual void read_into(std::string& input, double seconds, bool until_writable) = 0;
  virtual std::size_t write_some(std::string_view bytes) = 0;
  // All that was written has left, as far as the kernel can tell.
  virtual bool is_drained() const = 0;
};

}  // namespace assay
