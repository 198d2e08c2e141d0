// A pipe from which a process reads a text, and then the end of the file.
#pragma once

#include <thread>

#include "sys/fd.hpp"

namespace assay {

class InputPipe {
 public:
  // `text` must outlive it. SIGPIPE must be ignored, as it is under a Supervisor.
  explicit InputPipe(std::string_view text);

  // Close it once the process has it.
  Fd& reader() { return pipe_.read; }

 private:
  // False once there is nothing more to do.
  bool write_some();

  Pipe pipe_ = make_pipe();
  std::string_view rest_;
  std::jthread writer_;  // only for a text that the pipe cannot hold at once
};

}  // namespace assay
