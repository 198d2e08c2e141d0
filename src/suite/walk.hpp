// Walks folders: not into hidden ones, and into each only once, however many links lead to it.
#pragma once

#include <sys/types.h>

#include <set>

#include "formats/format.hpp"
#include "sys/file.hpp"

namespace assay {

class Walker {
 public:
  using Visit = std::function<void(const FoundFile& file)>;

  // Never enters `skipped`, an absolute path.
  explicit Walker(std::string skipped = {}) : skipped_(std::move(skipped)) {}

  static Walker with_hidden_folders() {
    Walker walker;
    walker.hidden_folders_ = true;
    return walker;
  }

  // It gets each folder before its files, without a `name`.
  Walker& with_folders_to(Visit visit) {
    visit_folder_ = std::move(visit);
    return *this;
  }

  // Visits the files in `folder`, and down to `depth` folders below it.
  void walk(const std::string& folder, const Visit& visit, std::size_t depth = SIZE_MAX);

 private:
  struct Pending {
    std::string folder;
    std::size_t depth = 0;
  };
  void enter(const Pending& place, const Visit& visit, std::vector<Pending>& links);

  std::string skipped_;
  bool hidden_folders_ = false;
  Visit visit_folder_;
  std::set<std::pair<dev_t, ino_t>> seen_;
};

// A file that was not met in a walk. `path` must outlive the result.
FoundFile found_file_at(const std::string& path, bool named);

}  // namespace assay
