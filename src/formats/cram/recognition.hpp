// Tells a transcript from a Perl test, since both are called NAME.t. In doubt a file is Perl: as a
// transcript, it would have the examples in its documentation run.
#pragma once

#include "model/test.hpp"
#include "model/text.hpp"

namespace assay::cram {

struct Likeness {
  bool has_commands = false;
  bool is_program = false;        // it has a #! line, is binary, or is plainly Perl
  std::size_t doubtful_line = 0;  // the first that may be Perl; 0 if there is none

  bool is_transcript() const { return has_commands && !is_program && doubtful_line == 0; }
};

Likeness likeness_of(std::string_view text);

// See Format::recognises().
bool is_transcript(const Test& file, std::string_view head, const Warn& warn);

// cram passes over hidden files. One that is Perl stays a test.
bool is_hidden_transcript(const std::string& path);

}  // namespace assay::cram
