// Clones a git repository, with what `git clone` would leave behind if that is a local one.
#pragma once

#include "sys/command.hpp"

namespace assay {

// If the repository is a partial clone, the copy fetches what is missing from the same remotes.
Command clone_command(const std::string& repository, const std::string& copy,
                      std::vector<std::string> options);

// Registers the copy's submodules, and returns the command that fetches them. A relative URL means
// what it does in the repository: for a working copy, it starts from that one's remote.
Command prepare_submodules(const std::string& repository, const std::string& copy);

}  // namespace assay
