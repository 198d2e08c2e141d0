// What the kernel does with a program by itself, which no filter sees.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace assay {

struct ProgramHead {
  std::string interpreter;  // of a script, or the loader of a binary; empty if there is none
  bool is_foreign = false;  // only binfmt_misc could start it, or it cannot be read
};

ProgramHead read_program_head(const std::string& path);

// Of a dynamically linked program for this machine: the part with its code, its strings and the
// names that it imports. The rest is for debuggers, and is often ten times as long.
std::optional<std::uint64_t> loaded_size_of(const std::string& path);

// It is setuid or setgid, or has capabilities.
bool gains_rights(const std::string& path);

}  // namespace assay
