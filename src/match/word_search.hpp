// Finds out which of some words a text holds, or a file of any size.
#pragma once

#include <set>

#include "match/regex.hpp"

namespace assay {

class WordSearch {
 public:
  using Words = std::set<std::string>;

  explicit WordSearch(Words words);

  Words in_text(std::string_view text) const;
  // One that cannot be read may hold them all.
  Words in_file(const std::string& path) const;

 private:
  Words words_;
  Regex any_;
};

}  // namespace assay
