// What some processes depended on and what they wrote, as tracing saw it.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "sys/content_hash.hpp"

namespace assay {

// Records hold these two as numbers.
enum class FileKind : std::uint8_t { absent, file, folder, link, other };

// What it is about a path that mattered.
enum class Aspect : std::uint8_t {
  entry,    // what is there, with its permissions and its content
  listing,  // the names in a folder
  place,    // only that a file could be written there
  made,     // nothing: the run itself makes it. The name of a listing ends in a slash
};

struct FileState {
  FileKind kind = FileKind::absent;
  Digest digest;

  auto operator<=>(const FileState&) const = default;
};

struct TracedInput {
  std::string path;  // absolute, with links resolved; or it starts with a TraceScope's shared_name
  Aspect aspect = Aspect::entry;
  FileState state;
  Digest stamp;  // while the path has this stamp, it has that state. Zero if none can be trusted
};

struct WrittenFile {
  std::string path;
  bool is_folder = false;
  bool is_left = false;  // it is there afterwards
  bool was_there = false;
  bool is_whole = false;  // nothing of what was there before is in it
  bool by_assay = false;
};

// How tracing may have changed what the processes did.
struct Disturbance {
  std::string cause;        // empty if it cannot have
  bool is_lasting = false;  // it would happen again
};

struct Footprint {
  std::vector<TracedInput> inputs;
  std::vector<WrittenFile> written;
  // The sockets, pipes and terminals that they made, and those of others that they used.
  std::set<std::string> served;
  std::set<std::string> reached;
  std::string doubt;  // why `inputs` may not be all, as in "used the device /dev/sda"; else empty
  Disturbance disturbance;
  double delay = 0;  // about so many seconds were lost to tracing
  // If they ran again now, they would find all as they found it, and leave all as it is.
  bool is_repeatable = false;
};

// The folders that assay made for the processes, with links resolved. Each may be empty.
struct TraceScope {
  std::string scratch;      // nothing in it is an input. It holds the other two
  std::string views;        // VIEWS/NUMBER/PATH is a copy of PATH
  std::string shared;       // what is in it passes between tests
  std::string shared_name;  // for that folder, the same in every run
};

}  // namespace assay
