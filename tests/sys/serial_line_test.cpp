#include "sys/serial_line.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

#include "support.hpp"

namespace assay {
namespace {

TEST(SerialLine, FreesItsPortAlthoughAProcessThatIsStartingStillHasItsDescriptor) {
  const Fd board(posix_openpt(O_RDWR | O_NOCTTY));
  ASSERT_EQ(unlockpt(board.get()), 0);
  const std::string port = ptsname(board.get());
  Pipe lifeline = make_pipe();
  std::optional<SerialLine> first(std::in_place, port, 9600);
  const pid_t starting = fork();
  if (starting == 0) {
    lifeline.write.close();
    becomes_readable(lifeline.read.get(), -1);
    _exit(0);
  }
  const auto open_again = [&] { const SerialLine second(port, 9600); };
  EXPECT_THAT(error_from(open_again), HasSubstr("is busy"));
  first.reset();
  EXPECT_EQ(error_from(open_again), "");
  lifeline.write.close();
  waitpid(starting, nullptr, 0);
}

}  // namespace
}  // namespace assay
