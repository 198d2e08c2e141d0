// Names for the sockets at which processes meet, the same for the server and for its clients.
#pragma once

#include <sys/socket.h>

#include <string>

#include "model/settings.hpp"
#include "sys/fd.hpp"

namespace assay {

class SocketAddress {
 public:
  // As a process passes it to the kernel.
  explicit SocketAddress(std::string_view bytes);
  static SocketAddress of_socket(const Fd& socket);

  // That of a Unix socket, as it was given; empty if it has none.
  std::string path() const;

  // It lies beyond the loopback interface. An address that stands for any does not.
  bool is_outside() const { return is_internet() && local_hosts().empty(); }

  // Those by which a client reaches a server that listens here; the first is the one that a client
  // asks for with this address. None for an address with a path, or outside.
  Texts names() const;

 private:
  bool is_internet() const {
    return address_.ss_family == AF_INET || address_.ss_family == AF_INET6;
  }
  std::string_view unix_name() const;
  Texts local_hosts() const;

  sockaddr_storage address_{};
  std::size_t size_ = 0;
};

// Whether all that such a socket talks to shows in calls of connect() and listen().
bool can_follow_socket(int family, int type);

}  // namespace assay
