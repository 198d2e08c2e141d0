#include "sys/folder_view.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "model/diagnostic.hpp"
#include "sys/file.hpp"
#include "sys/inotify.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// A write through mmap shows only as IN_CLOSE_WRITE.
constexpr std::uint32_t changing_events =
    IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE;

void copy_with_times(const std::string& from, const std::string& to, const struct stat& status) {
  std::error_code error;
  std::filesystem::copy_file(from, to, error);
  if (error) throw_errno("copy", shown_path(from), error.value());
  const std::array times{status.st_atim, status.st_mtim};
  utimensat(AT_FDCWD, to.c_str(), times.data(), 0);
}

}  // namespace

FolderView::FolderView(Source source, std::string root)
    : source_(std::move(source)),
      root_(std::move(root)),
      events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  if (!is_folder(source_.folder)) {
    throw Error(fmt::format("cannot start in {}: no such folder", shown_path(source_.folder)));
  }
  try {
    place_folder("/");
  } catch (const Error&) {
    remove_tree(root_);
    throw;
  }
}

FolderView::~FolderView() { remove_tree(root_); }

void FolderView::place(const std::string& original) {
  const bool leads_there = is_within(source_.folder, original);
  if (!leads_there &&
      (file_name(original) == ".git" || std::ranges::count(source_.left_out, original) != 0))
    return;
  struct stat status{};
  if (lstat(original.c_str(), &status) != 0) return;
  if (!leads_there && !is_within(original, source_.folder)) {
    place_link(original, original);
  } else if (S_ISDIR(status.st_mode)) {
    place_folder(original);
  } else if (!source_.hidden_prefix.empty() && folder_of(original) == source_.folder &&
             file_name(original).starts_with(source_.hidden_prefix)) {
    return;
  } else if (const std::string target = S_ISLNK(status.st_mode) ? real_path(original) : original;
             target != original && is_within(target, source_.folder)) {
    place_link(original, root_ + target);
  } else if (stat(original.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
             access(original.c_str(), R_OK) == 0) {
    count(status.st_size);
    copy_with_times(original, root_ + original, status);
  } else {
    place_link(original, target);
  }
}

void FolderView::place_folder(const std::string& original) {
  const std::string copy = root_ + original;
  make_folders(copy);
  if (access(original.c_str(), R_OK) == 0) {
    for (const FolderEntry& entry : list_folder(original)) place(join(original, entry.name));
  } else if (!is_within(original, source_.folder)) {
    place(source_.folder.substr(0, source_.folder.find('/', original.size() + 1)));
  }
  const int watch = inotify_add_watch(events_.get(), copy.c_str(), changing_events);
  if (watch < 0) events_.close();
  watched_[watch] = original;
}

void FolderView::place_link(const std::string& original, const std::string& target) const {
  const std::string link = root_ + original;
  if (symlink(target.c_str(), link.c_str()) != 0) throw_errno("make the link", shown_path(link));
}

void FolderView::count(std::uint64_t bytes) {
  bytes_ += bytes;
  if (bytes_ <= largest_view && ++files_ <= most_view_files) return;
  throw Error(fmt::format("{} is over the limit of {} or {} files for a private copy",
                          shown_path(source_.folder), size_text(largest_view), most_view_files));
}

bool FolderView::take_changes(std::vector<std::string>& changed) {
  for (const FileEvent& event : take_file_events(events_)) {
    if ((event.mask & IN_Q_OVERFLOW) != 0) return false;
    if (!event.name.empty()) changed.push_back(join(watched_[event.watch], event.name));
  }
  return true;
}

bool FolderView::restore() try {
  std::vector<std::string> changed;
  if (!take_changes(changed)) return false;
  std::ranges::sort(changed);
  std::vector<std::string> folders;  // restored whole
  bytes_ = files_ = 0;
  for (std::size_t i = 0; i < changed.size(); ++i) {
    const std::string& original = changed[i];
    const auto holds_it = [&](const std::string& folder) { return is_within(original, folder); };
    if ((i > 0 && original == changed[i - 1]) || std::ranges::any_of(folders, holds_it)) continue;
    const std::string copy = root_ + original;
    // A change to a file with two names shows under one only.
    struct stat status{};
    if (lstat(copy.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink > 1)
      return false;
    remove_tree(copy);
    if (exists(copy)) return false;
    place(original);
    if (S_ISDIR(status.st_mode) || is_folder(original)) folders.push_back(original);
  }
  return take_changes(changed);
} catch (const Error&) {
  return false;
}

}  // namespace assay
