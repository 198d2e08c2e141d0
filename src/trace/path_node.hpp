// What is known of one path that traced processes have come across.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "trace/file_states.hpp"

namespace assay {

struct PathNode {
  // See TraceScope. `kernel` is /proc and /sys.
  enum class Region : std::uint8_t { plain, kernel, scratch, view, shared };

  const std::string* path = nullptr;
  PathNode* parent = nullptr;
  Region region = Region::plain;
  FileStatus first;  // when it was first seen
  FileStatus now;    // when it was last passed
  std::string link;  // where it then led

  bool is_own = false;   // it lies in a folder that the processes made
  bool is_copy = false;  // they saw it in a view, which was made before

  bool is_needed = false;  // so it is an input
  bool is_opened = false;  // and was not only looked at

  bool is_listed = false;
  bool is_searched = false;  // for the words that would make it see the filter
  bool is_linked = false;    // they gave it another name

  bool is_written = false;   // or they tried to
  bool is_replaced = false;  // by that, its old content is gone
  bool by_assay = false;

  std::optional<FileState> state;  // as it was first seen, once that is known
  std::optional<FileState> place;  // see Aspect::place
  FileState listing;
  Digest listing_stamp;
  std::vector<const PathNode*> written_entries;

  bool is_private() const { return region == Region::scratch || region == Region::view; }
  // The processes put it there.
  bool is_made() const {
    return is_own || (is_written && (first.error != 0 || first.inode != now.inode));
  }
};

}  // namespace assay
