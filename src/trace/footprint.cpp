#include "trace/footprint.hpp"

#include <cstdio>
#include <ranges>

#include "trace/file_states.hpp"

namespace assay {

void undo(const Footprint& footprint) {
  if (!footprint.can_be_undone) return;
  for (const WrittenFile& file : std::views::reverse(footprint.written)) {
    if (file.was_there || !file.is_left) continue;
    const std::string& path = file.real_path.empty() ? file.path : file.real_path;
    const FileStatus status = status_at(path);
    // A folder goes only if it is empty.
    if (status.inode == file.inode && (file.is_folder || status.modified == file.modified))
      std::ignore = std::remove(path.c_str());
  }
}

}  // namespace assay
