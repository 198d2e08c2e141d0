// Where the daily tester gets its clean copy.
#pragma once

#include "suite/daily_settings.hpp"
#include "sys/command.hpp"

namespace assay::daily {

struct Repository {
  std::string address;
  bool subversion = false;
  std::string branch;
  std::string folder = ".";  // where the stages start, within the copy
};

// Throws Error if the settings name none, and the project is in no repository.
Repository source_of(const DailySettings& settings, const std::string& root);

// The revision that `export_command` should get; empty for git, where the copy tells.
std::string latest_revision(const Repository& source, double timeout);

// It leaves out git's submodules.
Command export_command(const Repository& source, const std::string& revision,
                       const std::string& copy);

}  // namespace assay::daily
