#include "sys/tree_watch.hpp"

#include <sys/inotify.h>

#include <algorithm>

#include "model/diagnostic.hpp"
#include "sys/file.hpp"
#include "sys/inotify.hpp"
#include "sys/path.hpp"

namespace assay {

TreeWatch::TreeWatch(std::vector<std::string> folders, std::vector<std::string> left_out)
    : tops_(std::move(folders)),
      left_out_(std::move(left_out)),
      events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  if (!events_) throw_errno("watch", "folders");
  for (const std::string& folder : tops_) add(folder);
}

bool TreeWatch::is_left_out(const std::string& path) const {
  const std::string_view name = file_name(path);
  return name.starts_with('.') || name.starts_with('#') || name.ends_with('~') ||
         std::ranges::count(left_out_, path) != 0;
}

void TreeWatch::add(const std::string& folder) {
  const int watch = inotify_add_watch(
      events_.get(), folder.c_str(), IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR);
  if (watch < 0 && errno == ENOSPC)
    throw Error("too many folders to watch; raise the sysctl fs.inotify.max_user_watches");
  if (watch < 0) return;  // it is gone again, or not ours to read
  folders_[watch] = folder;
  std::vector<FolderEntry> entries;
  try {
    entries = list_folder(folder);
  } catch (const Error&) {
    return;
  }
  for (const FolderEntry& entry : entries) {
    const std::string path = join(folder, entry.name);
    if (entry.folder && !entry.link && !is_left_out(path)) add(path);
  }
}

std::set<std::string> TreeWatch::take_changes() {
  std::set<std::string> changes;
  std::set<std::string> created;
  for (const FileEvent& event : take_file_events(events_)) {
    if ((event.mask & IN_Q_OVERFLOW) != 0) changes.insert(tops_.begin(), tops_.end());
    const auto folder = folders_.find(event.watch);
    if (folder == folders_.end() || event.name.empty()) continue;
    const std::string path = join(folder->second, event.name);
    if (is_left_out(path)) continue;
    if ((event.mask & IN_ISDIR) != 0) add(path);
    if (changes.insert(path).second && (event.mask & IN_CREATE) != 0) created.insert(path);
  }
  // A temporary file that came and went changes nothing.
  for (const std::string& path : created) {
    if (!exists(path)) changes.erase(path);
  }
  return changes;
}

}  // namespace assay
