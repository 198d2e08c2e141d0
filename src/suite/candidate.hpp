// A file on its way to being tests. Only one that is selected is read, and asked for its tests.
#pragma once

#include "model/test.hpp"

namespace assay {

struct Candidate {
  Test test;
  bool guessed = false;   // only its name gave it its format
  bool listed = false;    // it is a test, and no container that is yet to be listed
  bool commented = true;  // as far as is known, its file may set keys
  // Of a build folder or a program. Either runs if it is named, or if another test needs it.
  bool excluded = false;
  bool on_request = false;          // it also runs if a tag of it is asked for
  bool has_cases_in_suite = false;  // perhaps, although it is excluded itself
  bool named = false;               // on the command line
  bool examined = false;
};

// For a format, which takes it for granted that it can warn.
Warn or_silence(const Warn& warn);

// Reads the start of its file, which may give it another format.
void examine(Candidate& file, const Warn& warn);

// The same in several threads, if there are many. It leaves those that would get a warning.
void examine_quietly(std::span<Candidate* const> files);

// Adds the tests that it stands for. A container that cannot be listed is one test, which fails.
void add_listed(Candidate file, std::vector<Candidate>& tests, const Warn& warn);

// Gives a test that is a file of its own the id CONTAINER::NAME.
void name_by_container(Test& test);

// Among those from `first` on: a file that a container lists is not also a test by itself, and one
// that two of them list is named by its containers.
void settle_listed_files(std::vector<Candidate>& files, std::size_t first);

}  // namespace assay
