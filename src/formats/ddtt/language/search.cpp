#include "formats/ddtt/language/search.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::ddtt {
namespace {

std::string entry_like(const std::string& folder, std::string_view name, const Place& place) {
  if (std::string exact = join(folder, name); exists(exact)) return exact;
  if (!is_folder(folder)) return {};
  std::vector<std::string> found;
  for (const FolderEntry& entry : list_folder(folder)) {
    if (equal_nocase(entry.name, name)) found.push_back(entry.name);
  }
  if (found.size() > 1) {
    throw error_at(place, fmt::format("{} could be {}", name, fmt::join(found, " or ")));
  }
  return found.empty() ? "" : join(folder, found.front());
}

std::string file_like(const std::string& folder, std::string_view name, const Place& place) {
  std::string path = name.starts_with('/') ? "/" : folder;
  for (const std::string_view part : split_words(name, "/\\")) {
    path = entry_like(path, part, place);
    if (path.empty()) return {};
  }
  return is_file(path) ? absolute_path(path) : "";
}

}  // namespace

std::string Search::shown(const std::string& path) const {
  return is_within(path, root) ? relative_path(path, root) : path;
}

// With its folder's links resolved, so that no link hides an import cycle.
SourceFile Search::read(const std::string& path) const {
  const std::string place = join(real_path(std::string(folder_of(path))), file_name(path));
  return std::make_shared<SourceText>(SourceText{place, shown(path), read_file(path)});
}

std::vector<std::string> Search::folders(const Place& place) const {
  std::vector<std::string> all{std::string(folder_of(place.file->path))};
  all.insert(all.end(), lib_path.begin(), lib_path.end());
  return all;
}

std::string Search::find(std::span<const std::string> names, const Place& place) const {
  std::vector<std::string> all = folders(place);
  if (!installed.empty()) all.push_back(installed);
  for (const std::string& folder : all) {
    for (const std::string& name : names) {
      if (std::string path = file_like(folder, name, place); !path.empty()) return path;
    }
  }
  return {};
}

std::string Search::folders_text(const Place& place) const {
  std::vector<std::string> all = folders(place);
  for (std::string& folder : all) folder = join(shown(folder), "");
  return fmt::format("{}{}", fmt::join(all, ", "),
                     lib_path.empty() ? " (--lib-path adds folders)" : "");
}

Reader Search::reader(decltype(Surroundings::variable) variable) const {
  const auto open = [this](std::string_view name, const Place& place) {
    const std::string path = find({{std::string(name)}}, place);
    if (!path.empty()) return read(path);
    throw error_at(place, fmt::format("cannot find {}: looked in {}", name, folders_text(place)));
  };
  return Reader({open, std::move(variable)});
}

}  // namespace assay::ddtt
