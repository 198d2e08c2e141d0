// How --help and the manual pages arrange a command's flags.
#pragma once

#include <CLI/CLI.hpp>

namespace assay::cli {

struct ShownFlags {
  std::string title;
  std::vector<const CLI::Option*> flags;
};

// The commonest come first.
std::vector<ShownFlags> groups_of(const CLI::App& command);

std::string names_of(const CLI::Option& flag);       // "-j, --jobs"
std::string value_name_of(const CLI::Option& flag);  // empty if it takes none

// Unless it is in full, it has only the commonest flags, and fits on one screen.
std::string help_of_run(const CLI::App& run, bool in_full);

}  // namespace assay::cli
