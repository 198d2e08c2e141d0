#include "formats/reference_glob.hpp"

#include <algorithm>
#include <mutex>

#include "formats/launch.hpp"
#include "match/glob.hpp"
#include "settings/core_keys.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "trace/traced_thread.hpp"

namespace assay {
namespace {

struct Listing {
  std::string stamp;
  std::vector<FolderEntry> entries;
};

// Tests write to their folders all the time, so a listing is checked only if `current` says so.
std::shared_ptr<const Listing> listing_of(const std::string& folder, bool current) {
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<const Listing>> known;
  touch_listing(folder);
  current = current || is_traced();
  const std::scoped_lock lock(mutex);
  std::shared_ptr<const Listing>& listing = known[folder];
  if (listing && (!current || (!listing->stamp.empty() && listing->stamp == stamp_of(folder))))
    return listing;
  // A stamp that is too fresh might not change again.
  std::string stamp = is_fresh(folder) ? "" : stamp_of(folder);
  return listing = std::make_shared<Listing>(Listing{std::move(stamp), list_folder(folder)});
}

void add_matches(const std::string& path, std::span<const std::string_view> parts, bool current,
                 std::vector<std::string>& paths) {
  if (parts.empty()) {
    if (exists(path)) paths.push_back(path);
    return;
  }
  const std::string part(parts.front());
  const std::string lead = glob_unquote(part.substr(0, first_wildcard(part)));
  if (first_wildcard(part) == std::string::npos) {
    add_matches(join(path, lead), parts.subspan(1), current, paths);
    return;
  }
  if (!is_folder(path)) return;
  const std::shared_ptr<const Listing> listing = listing_of(path, current);
  const bool any_depth = part == "**";
  if (any_depth) add_matches(path, parts.subspan(1), current, paths);
  const Glob glob(part);
  for (auto entry = std::ranges::lower_bound(listing->entries, lead, {}, &FolderEntry::name);
       entry != listing->entries.end() && entry->name.starts_with(lead); ++entry) {
    // An editor's swap file or backup is no reference.
    if ((entry->name.starts_with('.') && !part.starts_with('.')) ||
        (entry->name.ends_with('~') && !part.ends_with('~')) || !glob.matches(entry->name))
      continue;
    const bool descends = any_depth && entry->folder && !entry->link;
    if (descends || !any_depth || parts.size() == 1)
      add_matches(join(path, entry->name), parts.subspan(descends ? 0 : 1), current, paths);
  }
}

}  // namespace

bool is_reference_glob(std::string_view text, const Test& test) {
  if (text.find_first_of("*?[") != std::string_view::npos) return true;
  const std::size_t comma = text.find(',');
  return comma != std::string_view::npos &&
         text.rfind('{', comma) + 1 > text.rfind('}', comma) + 1 &&
         !exists(expand_path(text, test));
}

std::vector<std::string> files_matching(std::string_view pattern, const Test& test,
                                        Matches wanted) {
  const Settings& settings = *test.settings;
  // Only what is sure to run before the test can make references for it.
  const bool may_be_new = has_fixture(test) || settings.stage || core_keys.serial.of(settings);
  std::vector<std::string> paths;
  add_matches("/", split_words(pattern, "/"), may_be_new, paths);
  if (wanted == Matches::files) std::erase_if(paths, is_folder);
  std::ranges::sort(paths);
  return paths;
}

}  // namespace assay
