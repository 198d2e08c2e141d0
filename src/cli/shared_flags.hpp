// The flags that several commands take.
#pragma once

#include <set>
#include "accept/last_run.hpp"
#include "baseline/baselines.hpp"
#include "cli/commands.hpp"
#include "suite/discover.hpp"

namespace assay::cli {

// A flag that may be repeated, and takes one value each time, so that a path may follow it.
CLI::Option* add_repeatable(CLI::App& app, const std::string& name,
                            std::vector<std::string>& values, const std::string& value_name,
                            const std::string& help);

CLI::Option* add_count(CLI::App& app, const std::string& name, std::size_t& count,
                       const std::string& help);
// For a flag that takes all the words after it: takes out those from the first test on.
std::vector<std::string> take_tests(std::vector<std::string>& words);

void add_json(CLI::App& app, std::string& path, std::string_view what);
CLI::Option* add_force(CLI::App& app, bool& force);
void add_variant(CLI::App& app, std::string& variant);
void add_state_dir(CLI::App& app, std::string& value);
// The flag as it would be typed again, after a space; empty if it was not given.
std::string state_dir_flag(const std::string& value);
std::string state_folder_of(const std::string& flag, const std::string& root = project_root());

// Which tests a command is about.
class SelectionFlags {
 public:
  void declare(CLI::App& app);

  // Call these after parsing.
  Selection selection(const Project& project) const;
  // Empty only if --failed or --changed leaves none, which it says on standard error.
  std::vector<Test> tests(const Project& project, Layer flags = {},
                          BuildFolders* folders = nullptr) const;

  void add_paths(std::span<const std::string> paths) {
    selection_.paths.insert(selection_.paths.end(), paths.begin(), paths.end());
  }
  void list_in_parallel(std::size_t jobs) { selection_.jobs = jobs; }
  void want_boots() { selection_.boots_unnamed = true; }
  void want_names_only() { selection_.names_only = true; }

  // For after a failed run, whose report has pushed them off the screen. They may be its reason.
  void repeat_notes() const;

  Baselines::Reach reach() const;
  const std::string& state_dir() const { return state_dir_; }
  const std::string& format() const { return selection_.format; }

 private:
  bool changed_is_path(const Project& project) const;
  std::vector<Test> covering(std::vector<Test> tests) const;

  Selection selection_;
  std::vector<std::string> covering_;
  bool failed_ = false;
  const CLI::Option* changed_ = nullptr;
  std::string changed_since_;
  std::string state_dir_;
  mutable std::set<std::string> warnings_;
  mutable std::set<std::string> notes_;
};

// Which stored results a command is about.
class LastRunFlags {
 public:
  void declare(CLI::App& app);
  LastRun load() const;
  std::string state_folder() const { return state_folder_of(query_.state_folder); }
  bool force() const { return force_; }

 private:
  LastRunQuery query_;
  bool force_ = false;
};

}  // namespace assay::cli
