// Where home's files lie on a bare target: each has its whole path below TOP/fs. Those of the run's
// folder are below TOP/run, so that no private view copies another.
#pragma once

#include "match/mark_finder.hpp"
#include "target/target.hpp"

namespace assay {

class PathMap {
 public:
  PathMap(std::string top, const Errand& errand);

  // Whether the path is within one of the errand's roots. Any other means the target's own file.
  bool covers(std::string_view path) const;

  // From TOP.
  std::string place_of(std::string_view path) const;

  std::string path_there(std::string_view path) const;

  // With every path in it that this covers moved.
  std::string text_there(std::string_view text) const;

  // The same for a script, in which a path may have been quoted.
  std::string script_there(std::string_view script) const;

 private:
  std::string moved(std::string_view text, bool is_script) const;

  std::string top_;
  std::string run_folder_;
  Texts roots_;
};

// Gives the paths in a process's output the form that they would have had at home.
class PathRestorer {
 public:
  PathRestorer(const std::string& top, Sink sink)
      : files_(top + "/fs"), runs_(top + "/run"), sink_(std::move(sink)) {}

  void add(std::string_view bytes);
  void finish();

 private:
  void add_rest(std::string_view bytes);

  MarkFinder files_;
  MarkFinder runs_;
  Sink sink_;
};

}  // namespace assay
