// What one output of a test is compared with, and which files record it.
#pragma once

#include "model/test.hpp"
#include "sys/content.hpp"

namespace assay {

// Paths are absolute, and need not exist.
struct Expectation {
  std::string output;                   // its name, in messages and in a Recording
  std::vector<std::string> references;  // any may match; there is at least one
  std::string variant_reference;  // the variant's own, which hides those; empty if it has none
  MatchRules rules;
  std::string implied;  // what counts as the reference if there is no file; may be empty
};

// One reference, with its known bug.
struct References {
  std::string reference;
  std::string known_bug;
  // The files that `accept` may write. Under a variant they are never those that others share.
  std::string own_reference;
  std::string own_known_bug;
};

// The files as they would be after some edits. It has the edited ones by their real_place(), with
// null for one that is removed.
struct Preview {
  std::map<std::string, std::shared_ptr<const Content>> edited;

  bool has(const std::string& path) const;
  std::shared_ptr<const Content> content_of(const std::string& path) const;  // null if absent
};

// One for each reference that exists; if none does, for the first.
std::vector<References> candidates_of(const Expectation& expectation, const Preview& files = {});

// The paths that templates such as those of `reference` name, which may be globs. A glob never
// matches what the test is known to read or write.
std::vector<std::string> expand_references(std::span<const std::string> templates,
                                           const Test& test);

// "x.VARIANT.au" for "x.au"; empty if the test has no variant.
std::string variant_file(const Test& test, std::string_view reference);

// "BASE.EXTENSION". Files that come from Windows may have their extension in another case.
std::string with_extension(const std::string& base, const std::string& extension);

// A file's name for messages: bare if it lies beside the test.
std::string short_name(const Test& test, const std::string& path);

}  // namespace assay
