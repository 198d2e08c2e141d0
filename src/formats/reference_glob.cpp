#include "formats/reference_glob.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <mutex>

#include "match/glob.hpp"
#include "settings/core_keys.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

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
  for (auto entry = std::ranges::lower_bound(listing->entries, lead, {}, &FolderEntry::name);
       entry != listing->entries.end() && entry->name.starts_with(lead); ++entry) {
    if (fnmatch(part.c_str(), entry->name.c_str(), FNM_PERIOD) == 0)
      add_matches(join(path, entry->name), parts.subspan(1), current, paths);
  }
}

}  // namespace

std::vector<std::string> files_matching(std::string_view pattern, const Test& test) {
  const Settings& settings = *test.settings;
  // Only what is sure to run before the test can make references for it.
  const bool may_be_new = has_fixture(test) || settings.stage || core_keys.serial.of(settings);
  std::vector<std::string> paths;
  add_matches("/", split_words(pattern, "/"), may_be_new, paths);
  return paths;
}

}  // namespace assay
