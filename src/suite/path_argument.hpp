// A path on the command line: a file, a folder, or SUITE:PATH or PATH::NAME as ids have it.
#pragma once

#include "model/test.hpp"

namespace assay {

class Format;

struct PathArgument {
  std::string text;   // as typed
  std::string suite;  // empty: any
  std::string path;   // absolute
  std::string entry;  // the name or the line of one test in that file; empty: all
  const Format* build_format =
      nullptr;  // if that format's top file was named; `path` is its folder

  bool covers(const Test& test) const;
  // The same, whatever `entry` says: a container that it reaches must be listed.
  bool reaches(const Test& test) const;
  // Whether `entry` could be a case of the test, which is then to be asked for those.
  bool names_case_of(const Test& test) const;
  // For a test that stands for unknown ones: whether it could name one of those.
  bool may_lie_in(const Test& test) const;
};

// Throws Error if there is no such path.
PathArgument path_argument_of(const std::string& argument, const std::string& root);

// Whether it has the form PATH::NAME, which a command is unlikely to have.
bool looks_like_entry(std::string_view word);

// What to type, in the folder where assay was started, to name just this test.
std::string argument_for(const Test& test);

}  // namespace assay
