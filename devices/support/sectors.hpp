// The run of sectors that a call is about, and its buffer.
#pragma once

#include <unistd.h>

#include "support/status.hpp"

namespace devices {

inline constexpr std::uint64_t largest_transfer = 1U << 30U;

struct Sectors {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  std::uint64_t size = 0;  // of each

  std::size_t bytes() const { return count * size; }
  off_t offset() const { return static_cast<off_t>(first * size); }
  std::string text() const {
    if (count <= 1) return "sector " + std::to_string(first);
    return "sectors " + std::to_string(first) + " to " + std::to_string(first + count - 1);
  }
};

// SECTOR and COUNT. It sets NEXT to the sector after them, for a loop.
inline Sectors sectors_of(Kwd_List& param, std::uint64_t size) {
  if (size == 0 || size > largest_transfer)
    fail(param["DEVICE"].str(), "no such sector size", EINVAL);
  const Sectors sectors{number_of(param, "SECTOR", (INT64_MAX - largest_transfer) / size),
                        number_of(param, "COUNT", largest_transfer / size), size};
  param.set("NEXT", sectors.first + sectors.count);
  return sectors;
}

// BUFFER, which must hold just these sectors.
inline Kwd_Buffer buffer_for(Kwd_List& param, const Sectors& sectors) {
  const Kwd_Buffer buffer = param.buffer(param["BUFFER"]);
  if (buffer.size() == sectors.bytes()) return buffer;
  fail(param["DEVICE"].str(),
       "the buffer has " + std::to_string(buffer.size()) + " bytes, for " + sectors.text(), EINVAL);
}

// For a call that fills BUFFER. What an earlier read left must never pass for this one's.
inline APIRET attempt_read(Kwd_List& param, std::initializer_list<const char*> outputs,
                           const std::function<void()>& work) {
  return attempt(param, outputs, [&] {
    try {
      work();
    } catch (const Trouble& trouble) {
      if (trouble.status != "SHORT") param.buffer(param["BUFFER"], 0);
      throw;
    }
  });
}

// Calls `read` to fill BUFFER, and leaves there only as many bytes as it returns.
inline std::size_t read_into_buffer(Kwd_List& param, std::size_t bytes,
                                    const std::function<std::size_t(Kwd_Buffer)>& read) {
  const IString name = param["BUFFER"];
  return param.buffer(name, read(param.buffer(name, bytes))).size();
}

inline void require_whole(const std::string& device, const Sectors& sectors, std::size_t bytes) {
  if (bytes == sectors.bytes()) return;
  throw Trouble{"SHORT", 0,
                device + ": " + sectors.text() + ": only " + std::to_string(bytes) +
                    " bytes were transferred"};
}

// Through a descriptor.
inline void read_sectors(Kwd_List& param, const std::string& device, int fd,
                         const Sectors& sectors) {
  const std::size_t bytes = read_into_buffer(param, sectors.bytes(), [&](Kwd_Buffer buffer) {
    std::size_t done = 0;
    for (ssize_t got = 1; got != 0 && done < buffer.size(); done += got) {
      got = pread(fd, buffer.data() + done, buffer.size() - done,
                  sectors.offset() + static_cast<off_t>(done));
      if (got < 0) fail(device, "cannot read " + sectors.text());
    }
    return done;
  });
  require_whole(device, sectors, bytes);
}

}  // namespace devices
