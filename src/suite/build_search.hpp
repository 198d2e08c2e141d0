// Which build folder a search means, if it has found no other tests.
#pragma once

#include "formats/build_folder.hpp"

namespace assay {

// The end of a message about a folder that has nothing for this format.
std::string_view advice_on_files(const BuildFormat& format);

// All of them, unless `only` is given.
std::vector<const BuildFormat*> build_formats(const Format* only);

struct FoundBuild {
  std::string folder;
  const BuildFormat* format = nullptr;
  bool is_whole = true;  // else only the tests within the searched folder are meant
};

// Null unless the folder is the top of a build. If `only` is given, no other format counts.
const BuildFormat* build_format_at(const std::string& folder, const Format* only = nullptr);

class BuildSearch {
 public:
  BuildSearch(std::string folder, const Format* only) : folder_(std::move(folder)), only_(only) {}

  // Call it with each folder of the search, from the top down.
  void see(const FoundFile& folder);

  // The searched folder, the one that it is a part of, or the outermost ones below it.
  std::vector<FoundBuild> builds() const;

  // Throws Error, about `place`, unless there is just one. If `or_above`, one that holds the
  // searched folder will do too.
  FoundBuild only_build(std::string_view place, bool or_above) const;

 private:
  std::optional<FoundBuild> enclosing() const;

  std::string folder_;
  const Format* only_;
  std::vector<FoundBuild> tops_;
  const BuildFormat* part_of_ = nullptr;
  std::string advice_;  // how to configure the sources that are there; may be empty
};

// "assay run --format ctest build".
std::string command_to_run(const FoundBuild& build);

}  // namespace assay
