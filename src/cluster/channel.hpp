// Messages as a stream of bytes. A worker first sends its greeting, a line with its version. Each
// message is then a frame.
#pragma once

#include "cluster/message.hpp"
#include "model/frames.hpp"

namespace assay::cluster {

std::string greeting();

std::string framed(const Message& message);

class Inbox {
 public:
  explicit Inbox(bool awaits_greeting) : awaits_greeting_(awaits_greeting) {}

  bool awaits_greeting() const { return awaits_greeting_; }

  void add(std::string_view bytes);

  // Reads once from a descriptor that is readable. False at the end of the stream.
  bool read_from(int fd);

  // Nothing until a whole one has come. Throws Error for anything else, and then is of no more use.
  std::optional<Message> next();

 private:
  bool take_greeting();

  bool awaits_greeting_;
  std::string bytes_;  // that came while it did
  FrameReader frames_;
};

}  // namespace assay::cluster
