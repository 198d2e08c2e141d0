#include "suite/build_search.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/build_entry.hpp"
#include "formats/registry.hpp"
#include "suite/discover.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

using FolderRole = BuildFormat::Role;

}  // namespace

std::string_view advice_on_files(const BuildFormat& format) {
  return format.files() == BuildFormat::Files::refused
             ? ""
             : "; to run single files in this format, name them";
}

std::vector<const BuildFormat*> build_formats(const Format* only) {
  std::vector<const BuildFormat*> formats;
  for (const Format* format : all_formats()) {
    if (format->as_build_format() != nullptr && (only == nullptr || format == only))
      formats.push_back(format->as_build_format());
  }
  return formats;
}

const BuildFormat* build_format_at(const std::string& folder, const Format* only) {
  const FoundFile found = folder_at(folder);
  for (const BuildFormat* format : build_formats(only)) {
    if (format->role_of(found) == FolderRole::top ||
        (format == only && format->files() == BuildFormat::Files::are_opened && is_file(folder)))
      return format;
  }
  return nullptr;
}

void BuildSearch::see(const FoundFile& folder) {
  if (!tops_.empty() && is_within(folder.folder, tops_.back().folder) &&
      tops_.back().folder != folder_)
    return;
  for (const BuildFormat* format : build_formats(only_)) {
    const FolderRole role = format->role_of(folder);
    if (role == FolderRole::top) return tops_.push_back({std::string(folder.folder), format});
    if (const std::string_view reason = format->why_no_tests(folder); !reason.empty()) {
      advice_ =
          fmt::format("; the build folder {} has none, since {}; to run a test program, name it",
                      shown_path(folder.folder), reason);
    }
    if (folder.folder != folder_) continue;
    if (role == FolderRole::part) part_of_ = format;
    const std::string above(folder_of(folder_));
    if (const std::string_view hint = format->configure_hint(folder);
        advice_.empty() && !hint.empty() && format->configure_hint(folder_at(above)).empty())
      advice_ = fmt::format("; there is no build folder either, which `{}` would make", hint);
  }
}

std::vector<FoundBuild> BuildSearch::builds() const {
  if (!tops_.empty() && tops_.front().folder == folder_) return {tops_.front()};
  std::optional<FoundBuild> whole =
      part_of_ != nullptr ? BuildSearch(folder_, part_of_).enclosing() : std::nullopt;
  if (!whole) return tops_;
  whole->is_whole = false;
  return {*whole};
}

FoundBuild BuildSearch::only_build(std::string_view place, bool or_above) const {
  std::vector<FoundBuild> all = builds();
  if (const auto above = all.empty() && or_above ? enclosing() : std::nullopt) all = {*above};
  if (all.empty()) {
    const bool builds_only = only_ != nullptr && only_->as_build_format() != nullptr;
    throw NoTestsFound(fmt::format(
        "no tests found in {}: looked for {}{}", place,
        builds_only ? fmt::format("a {} build folder", only_->name()) : files_looked_for(),
        builds_only && advice_.empty() ? advice_on_files(*only_->as_build_format())
        : advice_.empty()              ? "; `assay init` looks for other kinds"
                                       : advice_));
  }
  Texts commands;
  for (const FoundBuild& build : all) {
    if (is_already_running(build.folder)) throw_already_running(build.folder);
    commands.push_back(fmt::format("`assay {}`", path_to_type(build.folder)));
  }
  if (all.size() > 1)
    throw Error(fmt::format("{} has {} build folders; choose one: {}", place, all.size(),
                            fmt::join(commands, ", ")));
  return all.front();
}

std::optional<FoundBuild> BuildSearch::enclosing() const {
  for (std::string folder = folder_; folder != "/";) {
    folder = std::string(folder_of(folder));
    if (const BuildFormat* format = build_format_at(folder, only_))
      return FoundBuild{folder, format};
  }
  return std::nullopt;
}

std::string command_to_run(const FoundBuild& build) {
  return fmt::format("assay run --format {} {}", build.format->name(), path_to_type(build.folder));
}

}  // namespace assay
