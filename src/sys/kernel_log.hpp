// Follows the messages and the taints of the kernel that this process runs on.
#pragma once

#include <cstdint>
#include <string>

#include "sys/fd.hpp"

namespace assay {

// It stands in a log for messages that were overwritten before anyone read them.
inline constexpr std::string_view lost_messages = "some of the kernel's messages were lost";

// What a kernel has done since it was last asked.
struct KernelNews {
  std::string messages;      // lines, which may have time stamps
  std::uint64_t taints = 0;  // the bits that are new
};

class KernelLog {
 public:
  enum class From { boot, now };

  // Throws Error if this user may not read it.
  explicit KernelLog(From from);

  std::string new_messages();
  KernelNews news();

 private:
  Fd messages_;
  Fd taints_;
  std::uint64_t known_taints_ = 0;
};

}  // namespace assay
