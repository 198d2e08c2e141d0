// Finds the files that scripts and grammars name, as DOS would: without regard to letter case.
#pragma once

#include "formats/ddtt/language/reader.hpp"

namespace assay::ddtt {

struct Search {
  std::string root;                   // messages name files from here
  std::vector<std::string> lib_path;  // absolute
  std::string installed;              // what comes with assay; may be empty

  SourceFile read(const std::string& path) const;

  // The first of `names` in the first folder that has one: that of `place`, the library path, then
  // the installed one. Empty if there is none. Throws Error if a name fits several files, and none
  // of them exactly.
  std::string find(std::span<const std::string> names, const Place& place) const;

  // Those folders, for a message.
  std::string folders_text(const Place& place) const;

  // Refers to this object.
  Reader reader(decltype(Surroundings::variable) variable) const;

 private:
  std::vector<std::string> folders(const Place& place) const;
  std::string shown(const std::string& path) const;
};

}  // namespace assay::ddtt
