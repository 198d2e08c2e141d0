// A glob from assay.toml, tied to the folder that it starts from.
#pragma once

#include "match/glob.hpp"
#include "suite/walk.hpp"

namespace assay {

class PathPattern {
 public:
  PathPattern(std::string_view pattern, const std::string& root);

  // Whether it names the file, or a folder above it. `path` is absolute.
  bool covers(std::string_view path) const;

  // What every path that it covers starts with.
  const std::string& lead() const { return lead_; }

  // It has no wildcard and names a folder.
  bool is_plain_folder() const { return !rest_ && is_folder(base_); }

  // Visits the files that it names; for a plain folder, all those below it.
  void for_each_file(const std::string& skipped_folder, const Walker::Visit& visit) const;

 private:
  std::string base_;  // the part before the first wildcard
  std::string lead_;
  std::optional<Glob> rest_;
  std::size_t depth_ = SIZE_MAX;
};

}  // namespace assay
