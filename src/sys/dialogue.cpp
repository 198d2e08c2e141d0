#include "sys/dialogue.hpp"

#include <fcntl.h>
#include <termios.h>

#include <csignal>

#include "sys/terminal.hpp"

namespace assay {

Dialogue::Dialogue(Command command, Through through) {
  Pipe ends = through == Through::socket ? make_socket_pair() : make_terminal("");
  if (termios mode{};
      through == Through::bare_terminal && tcgetattr(ends.write.get(), &mode) == 0) {
    cfmakeraw(&mode);
    tcsetattr(ends.write.get(), TCSANOW, &mode);
  }
  command.terminal = through == Through::terminal;
  command.foreground = false;
  child_.emplace(command, ends.write.get(), ends.write.get(), ends.write.get());
  fcntl(ends.read.get(), F_SETFL, O_NONBLOCK);
  line_.emplace(std::move(ends.read));
}

bool Dialogue::read_into(std::string& output, double seconds, bool until_writable) try {
  line_->read_into(output, seconds, until_writable);
  return true;
} catch (const LineLost&) {
  return false;
}

std::size_t Dialogue::write_some(std::string_view bytes) try {
  return line_->write_some(bytes);
} catch (const LineLost&) {
  return bytes.size();
}

Ending Dialogue::end() {
  constexpr int patience_ms = 5000;
  if (!becomes_readable(child_->fd(), patience_ms)) child_->signal(SIGKILL);
  return ending_of(child_->reap());
}

}  // namespace assay
