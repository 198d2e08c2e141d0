#include "trace/endpoints.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/un.h>

#include <array>
#include <cstring>

namespace assay {

SocketAddress::SocketAddress(std::string_view bytes)
    : size_(std::min(bytes.size(), sizeof address_)) {
  bytes.copy(reinterpret_cast<char*>(&address_), size_);
}

SocketAddress SocketAddress::of_socket(const Fd& socket) {
  sockaddr_storage address{};
  socklen_t size = sizeof address;
  if (getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &size) != 0) size = 0;
  return SocketAddress(
      {reinterpret_cast<const char*>(&address), std::min<std::size_t>(size, sizeof address)});
}

std::string_view SocketAddress::unix_name() const {
  constexpr std::size_t start = offsetof(sockaddr_un, sun_path);
  if (address_.ss_family != AF_UNIX || size_ <= start) return {};
  return {reinterpret_cast<const char*>(&address_) + start, size_ - start};
}

std::string SocketAddress::path() const {
  return std::string(unix_name().substr(0, unix_name().find('\0')));
}

Texts SocketAddress::local_hosts() const {
  sockaddr_in6 wide{};
  sockaddr_in narrow{};
  std::memcpy(&wide, &address_, sizeof wide);
  std::memcpy(&narrow, &address_, sizeof narrow);
  std::array<char, INET6_ADDRSTRLEN> text{};
  const void* number =
      address_.ss_family == AF_INET ? static_cast<const void*>(&narrow.sin_addr) : &wide.sin6_addr;
  if (inet_ntop(address_.ss_family, number, text.data(), text.size()) == nullptr) return {};
  std::string_view host = text.data();
  consume(host, "::ffff:");
  if (host == "::") return {"::1", "127.0.0.1"};
  if (host == "0.0.0.0") return {"127.0.0.1"};
  return host == "::1" || host.starts_with("127.") ? Texts{std::string(host)} : Texts{};
}

Texts SocketAddress::names() const {
  if (unix_name().starts_with('\0'))
    return {"the socket @" + replace_all(unix_name().substr(1), {"\0", 1}, "@")};
  if (!is_internet()) return {};
  sockaddr_in narrow{};  // both kinds have the port in one place
  std::memcpy(&narrow, &address_, sizeof narrow);
  Texts names = local_hosts();
  for (std::string& name : names) name = fmt::format("port {} of {}", ntohs(narrow.sin_port), name);
  return names;
}

bool can_follow_socket(int family, int type) {
  type &= ~(SOCK_CLOEXEC | SOCK_NONBLOCK);
  if (family == AF_UNIX) return type == SOCK_STREAM || type == SOCK_SEQPACKET;
  return (family == AF_INET || family == AF_INET6) && type == SOCK_STREAM;
}

}  // namespace assay
