#include "suite/walk.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "formats/registry.hpp"
#include "sys/path.hpp"

namespace assay {

void Walker::walk(const std::string& folder, const Visit& visit, std::size_t depth) {
  // Links come last, so that a folder is known by its real path where it has one in the tree.
  std::vector<Pending> links{{folder, depth}};
  for (std::size_t i = 0; i < links.size(); ++i) enter(Pending(links[i]), visit, links);
}

void Walker::enter(const Pending& place, const Visit& visit, std::vector<Pending>& links) {
  struct stat status{};
  if (stat(place.folder.c_str(), &status) != 0) throw_errno("read", shown_path(place.folder));
  if (place.folder == skipped_ || !seen_.emplace(status.st_dev, status.st_ino).second) return;

  const std::vector<FolderEntry> entries = list_folder(place.folder);
  FoundFile file{.folder = place.folder, .beside = [&](std::string_view name) {
                   return std::ranges::binary_search(entries, name, {}, &FolderEntry::name);
                 }};
  if (visit_folder_) visit_folder_(file);
  for (const Format* format : all_formats()) {
    file.name = format->facts.folder_mark;
    if (file.name.empty() || !file.beside(file.name)) continue;
    visit(file);
    return;
  }
  for (const FolderEntry& entry : entries) {
    if (!entry.folder) {
      // Emacs's lock files and macOS's resource forks take the name of a real file.
      if (entry.name.starts_with(".#") || entry.name.starts_with("._")) continue;
      file.name = entry.name;
      const auto hides_it = [&](const Format* format) { return format->hides(file); };
      if (!entry.name.starts_with('.') || std::ranges::none_of(all_formats(), hides_it))
        visit(file);
    } else if (place.depth > 0 && (hidden_folders_ || !entry.name.starts_with('.'))) {
      Pending below{join(place.folder, entry.name), place.depth - 1};
      if (!entry.link) {
        enter(below, visit, links);
      } else if (!is_within(real_path(place.folder), real_path(below.folder))) {
        links.push_back(std::move(below));  // one that leads back up is a loop
      }
    }
  }
}

FoundFile found_file_at(const std::string& path, bool named) {
  const std::string_view folder = folder_of(path);
  return {folder, file_name(path), named,
          [folder](std::string_view name) { return exists(join(folder, name)); }};
}

}  // namespace assay
