// The recent traffic on a board's line, with times.
#pragma once

#include <deque>
#include <string>

#include "model/difference.hpp"

namespace assay::board {

class Transcript {
 public:
  enum class Way : char { sent = '>', received = '<' };

  void restart();
  void add(Way way, std::string_view bytes);

  // A line for each line of traffic: seconds, the way, and the bytes with C escapes.
  std::string text() const;

 private:
  struct Burst {
    double time;
    Way way;
    std::string bytes;
  };

  double start_ = 0;
  std::deque<Burst> bursts_;
  std::size_t size_ = 0;
  std::size_t dropped_ = 0;
};

// Of some of the lines that Transcript::text() gave.
std::vector<LogEntry> transcript_entries(std::string_view text);

}  // namespace assay::board
