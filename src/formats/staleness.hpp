// Looks for a sign that a build folder is out of date, such as "a.c is newer than a.o". It writes
// nothing there, and gives up after two seconds.
#pragma once

#include <unordered_map>

#include "model/settings.hpp"

namespace assay {

// `manifest` is a file of the folder. Empty if there is no sign.
std::string ninja_sign_of_staleness(const std::string& ninja, const std::string& folder,
                                    const std::string& manifest, const Texts& targets);

// Compares the times of the files in make's rules: those that compile, link or configure.
class RuleChecker {
 public:
  RuleChecker();

  // `rules` is the text of a makefile, whose paths start in `folder`. Empty if there is no sign.
  std::string sign_in(std::string_view rules, const std::string& folder);

  // Empty unless both exist, and the source is newer.
  std::string sign_between(const std::string& source, const std::string& product);

  bool has_time() const;

 private:
  std::int64_t time_of(const std::string& path);  // 0 if there is no such file

  double deadline_;
  std::unordered_map<std::string, std::int64_t> times_;
};

}  // namespace assay
