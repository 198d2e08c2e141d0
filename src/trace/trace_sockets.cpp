// How a Trace tells the servers of its own processes from all others.
#include <fcntl.h>
#include <sys/stat.h>

#include "sys/path.hpp"
#include "trace/endpoints.hpp"
#include "trace/trace.hpp"

namespace assay {
namespace {

constexpr std::string_view used_network = "used the network";

}  // namespace

void Trace::take_socket_call(const WatchedCall& call, const Caller& caller) {
  if (!log_) return;
  if (call.kind == CallKind::socket) {
    if (!can_follow_socket(caller.number(0), caller.number(1))) doubt(used_network);
    return;
  }
  // Only by now is it known that the address was free, and which port the kernel chose.
  if (call.kind == CallKind::listen) {
    for (std::string& name : SocketAddress::of_socket(caller.copy_of(caller.number(0))).names())
      footprint_.served.insert(std::move(name));
    return;
  }
  std::string bytes(
      std::min<std::uint32_t>(caller.number(call.extra + 1), sizeof(sockaddr_storage)), '\0');
  if (!caller.read(caller.argument(call.extra), bytes)) return;
  const SocketAddress address(bytes);
  if (address.is_outside()) return doubt(used_network);
  if (address.path().empty()) {
    if (const Texts names = address.names(); call.kind == CallKind::connect && !names.empty())
      footprint_.reached.insert(names.front());
    return;
  }
  PathNode* node = find(join(caller.path_of(AT_FDCWD).value_or("/"), address.path()),
                        call.kind == CallKind::connect);
  if (node == nullptr) return;
  if (call.kind == CallKind::bind) {
    if (node->now.error != 0) footprint_.served.insert(*node->path);
    return log_->write(*node, PathLog::Write::make, source_.is_assay);
  }
  log_->look(*node);
  if (S_ISSOCK(node->now.mode)) footprint_.reached.insert(*node->path);
}

}  // namespace assay
