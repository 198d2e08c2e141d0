// Reads a transcript: prose, commands, and what each is expected to print.
#pragma once

#include <string>
#include <vector>

namespace assay::cram {

struct CramLine {
  enum class Role { prose, command, continuation, output };

  Role role = Role::prose;
  std::string_view raw;   // as it is in the file, with its line end
  std::string_view text;  // without that, its indent and its "$ " or "> "
};

// It points into the text that it was read from.
struct CramFile {
  std::string_view mark;  // its byte-order mark, if it has one
  std::string_view line_end;
  std::size_t indent = 2;
  std::vector<CramLine> lines;
  std::vector<std::size_t> commands;  // the indexes of their first lines
};

// "$ " after any white space, be that the right indent or not.
bool looks_like_command(std::string_view line);

// Throws Error, with `name` and the line, for a command that cram would silently take for prose.
CramFile parse_cram_file(std::string_view text, std::size_t indent, const std::string& name);

// What the shell reads. Before each command and at the end, it prints `salt`, the number of the
// command that comes next, and the last exit code.
std::string script_of(const CramFile& file, std::string_view salt);

}  // namespace assay::cram
