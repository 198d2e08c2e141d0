// What the kernel does with a program by itself, which no filter sees.
#pragma once

#include <string>

namespace assay {

struct ProgramHead {
  std::string interpreter;  // of a script, or the loader of a binary; empty if there is none
  bool is_foreign = false;  // only binfmt_misc could start it, or it cannot be read
};

ProgramHead read_program_head(const std::string& path);

// It is setuid or setgid, or has capabilities.
bool gains_rights(const std::string& path);

}  // namespace assay
