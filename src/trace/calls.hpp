// The system calls that tracing watches, and what each of them means.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace assay {

enum class CallKind : std::uint8_t {
  look,      // at what a path is
  open,      // with flags as `extra`
  open_how,  // with a pointer to them
  creat,
  execute,
  list,
  make,  // it fails if the path exists
  remove,
  modify,
  link,  // `extra` is the new path
  rename,
  socket,
  bind,
  listen,
  connect,  // `extra` is the address
  unseen,   // what it does cannot be followed
  remount,  // after it, paths mean something else
  confine,  // it acts otherwise under a filter
};

// If it has a test, the call is watched only where its argument passes that.
struct CallCondition {
  enum class Check : std::uint8_t { none, equals, is_not_zero, has_bits };
  Check check = Check::none;
  unsigned argument = 0;
  std::uint64_t value = 0;
};

struct WatchedCall {
  const char* name = nullptr;
  CallKind kind = CallKind::look;
  // The argument that holds the path. A folder's descriptor comes before it, if the name says so.
  int path = 0;
  int extra = 0;
  bool has_folder = false;
  bool follows = true;    // a link at the path's end
  std::string_view deed;  // of the last three kinds, as in "used io_uring"
  CallCondition condition;
};

// Not every architecture has all of them.
std::span<const WatchedCall> watched_calls();

// For a call that is newer than that table; null for one that needs no watching. From 424 on, a
// call has the same number everywhere, and libseccomp may not know its name.
inline constexpr int first_unnamed_call = 452;
inline constexpr int last_unnamed_call = 511;
const WatchedCall* unnamed_call(int number);

}  // namespace assay
