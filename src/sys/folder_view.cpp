#include "sys/folder_view.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <utility>

#include "model/diagnostic.hpp"
#include "sys/file.hpp"
#include "sys/inotify.hpp"
#include "sys/path.hpp"
#include "sys/roster.hpp"

namespace assay {
namespace {

// A write through mmap shows only as IN_CLOSE_WRITE.
constexpr std::uint32_t changing_events =
    IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE;

void copy_with_times(const std::string& from, const std::string& to, const struct stat& status) {
  // A child that another thread started meanwhile would hold the copy open for writing until it got
  // to its own program, and till then the copy could not be run.
  std::unique_lock no_starts(Roster::instance().mutex(), std::defer_lock);
  if ((status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)) != 0) no_starts.lock();
  std::error_code error;
  std::filesystem::copy_file(from, to, error);
  if (error && !exists(from)) return;  // another test has just removed it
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
    // A change under another of its names shows in no folder that is watched.
    if (target != original || status.st_nlink > 1) watch(original, original, changing_events);
    copy_with_times(original, root_ + original, status);
  } else {
    place_link(original, target);
  }
}

void FolderView::place_folder(const std::string& original) {
  const std::string copy = root_ + original;
  const bool is_copied = is_within(original, source_.folder);
  make_folders(copy);
  if (access(original.c_str(), R_OK) == 0) {
    watch(original, original, is_copied ? changing_events : IN_CREATE | IN_DELETE | IN_MOVE);
    for (const FolderEntry& entry : list_folder(original)) place(join(original, entry.name));
  } else if (!is_copied) {
    place(source_.folder.substr(0, source_.folder.find('/', original.size() + 1)));
  }
  watch(copy, original, changing_events);
  // Outputs go to the top folder, even if the original is in a tree that is read-only.
  if (struct stat status{}; is_copied && stat(original.c_str(), &status) == 0)
    chmod(copy.c_str(), status.st_mode | (original == source_.folder ? S_IRWXU : 0));
}

void FolderView::watch(const std::string& path, const std::string& original, std::uint32_t events) {
  const int watch = inotify_add_watch(events_.get(), path.c_str(), events);
  if (watch < 0) events_.close();
  watched_[watch].insert({original, path != original});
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

// Changes to the originals are always kept.
bool FolderView::take_changes(bool in_copy) {
  for (const FileEvent& event : take_file_events(events_)) {
    if ((event.mask & IN_Q_OVERFLOW) != 0) return false;
    for (const auto& [original, is_copy] : watched_[event.watch]) {
      if (event.name.empty() && !is_copy && (event.mask & (IN_ISDIR | IN_IGNORED)) == 0)
        stale_.insert(original);
      if (!event.name.empty() && (in_copy || !is_copy)) stale_.insert(join(original, event.name));
    }
    if ((event.mask & IN_IGNORED) != 0) watched_.erase(event.watch);
  }
  return true;
}

bool FolderView::restore() try {
  if (!take_changes(true)) return false;
  std::vector<std::string> folders;  // restored whole
  bytes_ = files_ = 0;
  for (const std::string& original : std::exchange(stale_, {})) {
    const auto holds_it = [&](const std::string& folder) { return is_within(original, folder); };
    if (std::ranges::any_of(folders, holds_it)) continue;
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
  return take_changes(false) && is_folder(path());
} catch (const Error&) {
  return false;
}

}  // namespace assay
