#include "run/attempt_folders.hpp"

#include <cstdio>

#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {

AttemptFolders::~AttemptFolders() {
  for (const std::string& folder : empty_) remove_if_empty(folder);
}

std::string AttemptFolders::take() {
  std::unique_lock lock(mutex_);
  std::string folder = join(parent_, std::to_string(++taken_));
  if (empty_.empty()) return folder;
  const std::string spare = std::move(empty_.back());
  empty_.pop_back();
  lock.unlock();
  if (std::rename(spare.c_str(), folder.c_str()) != 0) remove_if_empty(spare);
  return folder;
}

void AttemptFolders::give_back(std::string folder, bool keep_scratch) {
  std::optional<bool> is_empty = is_empty_folder(folder);
  if (is_empty == false && !keep_scratch) {
    remove_tree(join(folder, scratch));
    is_empty = is_empty_folder(folder);
  }
  if (is_empty != true) return;
  const std::scoped_lock lock(mutex_);
  empty_.push_back(std::move(folder));
}

}  // namespace assay
