// Messages in a stream of bytes. Each is "@assay LENGTH LENGTH HASH\n", in hexadecimal, its bytes
// and a newline, without which Slurm would hold it back. A changed byte must never turn a failure
// into a pass.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace assay {

std::string frame_of(std::string_view bytes);

class FrameReader {
 public:
  void add(std::string_view bytes) { bytes_.erase(0, std::exchange(taken_, 0)).append(bytes); }

  // Nothing until a whole one has come. It lasts until the next add(). Throws Error for anything
  // else, and then is of no more use.
  std::optional<std::string_view> next();

 private:
  std::string bytes_;
  std::size_t taken_ = 0;
};

[[noreturn]] void throw_garbled(std::string_view how);

// To quote what came in the place of a message.
std::string first_words(std::string_view bytes);

}  // namespace assay
