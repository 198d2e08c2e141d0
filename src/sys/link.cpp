#include "sys/link.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <csignal>

#include "sys/clock.hpp"
#include "sys/process.hpp"
#include "sys/spool.hpp"

namespace assay {
namespace {

int milliseconds_in(double seconds) { return static_cast<int>(1000 * std::max(seconds, 0.0)); }

}  // namespace

Link::Link(const Command& command) {
  Pipe ends = make_socket_pair();
  child_.emplace(command, ends.write.get(), errors_.fd().get(), ends.write.get());
  socket_ = std::move(ends.read);
}

// A process that the program has left may hold the socket.
bool Link::read_into(std::string& input, double seconds) {
  std::array<pollfd, 2> watched{
      {{.fd = socket_.get(), .events = POLLIN}, {.fd = child_->fd(), .events = POLLIN}}};
  if (poll(watched.data(), watched.size(), milliseconds_in(seconds)) <= 0) return true;
  std::array<char, 64 * kibibyte> block;
  const ssize_t got = recv(socket_.get(), block.data(), block.size(), MSG_DONTWAIT);
  if (got > 0) input.append(block.data(), got);
  return got > 0;
}

std::size_t Link::write_some(std::string_view bytes, double seconds) {
  pollfd watched{.fd = socket_.get(), .events = POLLOUT};
  if (poll(&watched, 1, milliseconds_in(seconds)) <= 0) return 0;
  const ssize_t sent = send(socket_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (sent >= 0) return sent;
  return errno == EAGAIN || errno == EINTR ? 0 : bytes.size();
}

std::string Link::close(double seconds) {
  if (child_->reaped()) return ending_;
  shutdown(socket_.get(), SHUT_WR);
  const double deadline = run_time() + seconds;
  for (std::string unwanted; run_time() < deadline && read_into(unwanted, deadline - run_time());)
    unwanted.clear();
  if (!becomes_readable(child_->fd(), milliseconds_in(deadline - run_time()))) {
    child_->signal(SIGTERM);
    child_->signal(SIGCONT);
    if (!becomes_readable(child_->fd(), milliseconds_in(kill_grace))) child_->signal(SIGKILL);
  }
  ending_ = ending_text(ending_of(child_->reap()));
  const std::string errors = excerpt_of({}, Content::of_file(errors_.path()), {}).text;
  if (!trim(errors).empty()) ending_ += ": " + clip(trim(last_line(errors)), 300);
  return ending_;
}

}  // namespace assay
