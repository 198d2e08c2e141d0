#include "trace/caller.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <climits>

#include "model/diagnostic.hpp"
#include "sys/usage.hpp"
#include "trace/file_states.hpp"

namespace assay {
namespace {

[[noreturn]] void throw_closed() { throw Error("ran a process that assay may not look into"); }

}  // namespace

bool Caller::read(std::uint64_t address, std::span<char> buffer) const {
  const iovec own{buffer.data(), buffer.size()};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is an address in the caller
  const iovec theirs{reinterpret_cast<void*>(address), buffer.size()};
  const ssize_t got = process_vm_readv(thread(), &own, 1, &theirs, 1, 0);
  if (got < 0 && errno != EFAULT && errno != ESRCH) throw_closed();
  return got == std::ssize(buffer);
}

std::optional<std::string> Caller::text(int index) const {
  constexpr std::uint64_t smallest_page = 4096;
  std::string whole;
  std::array<char, 256> block;
  for (std::uint64_t address = argument(index); address != 0 && whole.size() < PATH_MAX;) {
    const std::size_t size = std::min(block.size(), smallest_page - (address % smallest_page));
    if (!read(address, {block.data(), size})) break;
    const std::string_view piece(block.data(), size);
    const std::size_t end = piece.find('\0');
    whole += piece.substr(0, end);
    if (end != std::string_view::npos) return whole;
    address += size;
  }
  return std::nullopt;
}

std::optional<std::string> Caller::path_of(int descriptor) const {
  std::string target =
      link_target(descriptor == AT_FDCWD ? fmt::format("/proc/{}/cwd", thread())
                                         : fmt::format("/proc/{}/fd/{}", thread(), descriptor));
  if (target.empty() && errno == ENAMETOOLONG)
    throw Error("used a path that is too long to follow");
  if (target.empty() && errno != ENOENT && errno != ESRCH) throw_closed();
  return target.starts_with('/') ? std::optional(std::move(target)) : std::nullopt;
}

std::optional<std::string> Caller::path(int index, int folder) const {
  std::optional<std::string> name = text(index);
  if (!name || name->empty()) return std::nullopt;
  if (name->front() == '/') return name;
  const std::optional<std::string> base = path_of(folder);
  return base ? std::optional(*base + "/" + *name) : std::nullopt;
}

Fd Caller::copy_of(int descriptor) const {
  const Fd process(static_cast<int>(syscall(SYS_pidfd_open, id_in_status(thread(), "Tgid"), 0)));
  return Fd(static_cast<int>(syscall(SYS_pidfd_getfd, process.get(), descriptor, 0)));
}

pid_t id_in_status(pid_t thread, std::string_view field) {
  return static_cast<pid_t>(
      number_after(fmt::format("\n{}:", field), fmt::format("/proc/{}/status", thread)));
}

}  // namespace assay
