// A glob from assay.toml, tied to the folder that it starts from.
#pragma once

#include "match/glob.hpp"
#include "suite/walk.hpp"
#include "sys/path.hpp"

namespace assay {

class PathPattern {
 public:
  PathPattern(std::string_view pattern, const std::string& root);

  // Whether it names the file, or a folder above it. `path` is absolute.
  bool covers(std::string_view path) const;

  // For a test of a build folder: whether it is FOLDER::NAME or just NAME, with a glob for the
  // name, or a plain path that holds the test.
  bool names(const Test& test) const;
  // Whether it may name cases of the test, if that turns out to have some.
  bool may_name_case_of(const Test& test) const;
  bool has_names() const { return has_names_; }  // it is FOLDER::NAME, and lead() is that folder

  const std::string& name() const { return name_; }

  // Whether it could cover anything in that file or folder.
  bool may_reach(std::string_view path) const {
    return is_within(base_, path) || is_within(path, base_);
  }

  // What every path that it covers starts with.
  const std::string& lead() const { return lead_; }

  // It has no wildcard and names a folder.
  bool is_plain_folder() const { return is_plain() && is_folder(base_); }
  bool is_plain() const { return !rest_; }

  // Visits the files that it names; for a plain folder, all those below it.
  void for_each_file(const std::string& skipped_folder, const Walker::Visit& visit) const;

 private:
  std::string base_;  // the part before the first wildcard
  std::string lead_;
  std::optional<Glob> rest_;
  std::size_t depth_ = SIZE_MAX;
  bool has_names_ = false;
  std::string name_;  // a glob, which is compiled when it is first needed
  mutable std::optional<Glob> name_glob_;
  std::string whole_;
};

}  // namespace assay
