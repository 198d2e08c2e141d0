// Reads the lines of a command list.
#pragma once

#include "match/shell_words.hpp"
#include "model/test.hpp"

namespace assay::list {

struct ListLine {
  std::string command;
  std::string answer;        // empty if the exit code alone decides
  bool approximate = false;  // the -a form
};

ListLine parse_line(std::string_view text);

// The lines that are tests. Each gets a name that depends on no other line, unless it is repeated.
// `shown` is the list's name for an Error.
std::vector<ContainerEntry> parse_list(std::string_view text, const std::string& file,
                                       const std::string& shown);

// The first word that sets no variable. Empty if there is none.
ShellWord program_of(std::string_view command);

// Whether `name` stands in the command as a whole file name, or with `prefix` as the start of one.
bool names_file(std::string_view command, std::string_view name, bool prefix = false);

}  // namespace assay::list
