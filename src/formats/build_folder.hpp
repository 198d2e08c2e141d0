// A folder that CMake, Meson or Automake has configured, and the tests that its harness would run.
#pragma once

#include "formats/format.hpp"
#include "sys/command.hpp"

namespace assay {

class Lister;

struct BuildEntry {
  std::string name;        // as its harness prints it
  std::string short_name;  // selects it too; may be empty
  std::string subfolder;   // that defines it; empty if its name tells, or at the top
  std::string program;     // from the folder, if naming that file is to select it
  Texts labels;
  std::string recipe;               // how to run it, in its format's own terms
  Ties ties;                        // its numbers are places in the list of entries
  bool on_request = false;          // it runs only if its name or a label is asked for
  bool stands_for_unknown = false;  // it fails in the place of tests that could not be listed
};

// One that has been read.
class BuildFolder {
 public:
  explicit BuildFolder(std::string its_path) : path(std::move(its_path)) {}
  BuildFolder(const BuildFolder&) = delete;
  BuildFolder& operator=(const BuildFolder&) = delete;
  virtual ~BuildFolder() = default;

  const std::string path;
  std::vector<BuildEntry> entries;
  // Scripts for sh, that run before its first test and after its last. They may be empty.
  std::string setup;
  std::string teardown;

  // Those that build what these tests need; without tests, what any may need. `jobs` is 0 under a
  // make that shares out the slots.
  virtual std::vector<Command> build_commands(std::span<const Test> /*tests*/,
                                              std::size_t /*jobs*/) const {
    return {};
  }

  virtual bool can_build() const { return false; }
  virtual bool knows_what_tests_need() const { return true; }

  // Brings the list of tests and targets up to date. It has no arguments if there is no way.
  virtual Command refresh_command() const { return {}; }

  // Such as "a.c is newer than a.o". Empty if there is none, or if finding out would take long.
  virtual std::string sign_of_staleness() const { return {}; }

  // A script for sh that configures a folder like it, with the paths that `moved` gives. The
  // sources must be there, as they are in this one. It may be slow.
  using Relocation = std::function<std::string(std::string_view text)>;
  virtual std::string configure_script(const Relocation& /*moved*/) const { return ":"; }
};

class BuildFormat : public Format {
 public:
  using Format::Format;

  const BuildFormat* as_build_format() const final { return this; }

  // A `top` may be only half configured. A `part` lies within one, and has tests of its own.
  enum class Role { none, part, top };
  // Called for every folder of a search. `folder.name` is empty.
  virtual Role role_of(const FoundFile& folder) const = 0;

  // A file that stands for its folder, where a user names it. May be empty.
  virtual std::string_view top_file() const { return {}; }
  // What a file is that is given this format. One that is opened, in place of a folder, has one
  // entry without a name.
  enum class Files { refused, are_opened, are_tests };
  virtual Files files() const { return Files::refused; }

  // If the folder holds sources for this build system, the command that configures them.
  virtual std::string_view configure_hint(const FoundFile& /*folder*/) const { return {}; }

  // If this build system has configured the folder, but it is no top: why that is. May be empty.
  virtual std::string_view why_no_tests(const FoundFile& /*folder*/) const { return {}; }

  // The setting that gives one folder different tests, such as its configuration. May be empty.
  virtual std::string flavour_of(const Test& /*test*/) const { return {}; }

  // Throws Error, with the command that mends the folder.
  virtual std::unique_ptr<BuildFolder> open(const std::string& folder, const std::string& flavour,
                                            const Warn& warn) const = 0;

  // Whether an entry is no test yet, but a program that must be asked for its cases.
  virtual bool holds_cases(const Test& /*entry*/) const { return false; }
  // Each becomes an entry in its place. Called from many threads. An Error fails the entry.
  virtual std::vector<BuildEntry> cases_of(const Test& /*entry*/, const Lister& /*lister*/) const {
    return {};
  }

  // Whether the key `args` reaches an entry that does not run as a framework's case.
  virtual bool takes_arguments() const { return false; }

  // What a program is made of is unknown, so any change outside the folder concerns its tests.
  bool reads(const Test& test, std::span<const std::string> paths) const override;
  std::vector<std::string> inputs(const Test& /*test*/) const override { return {}; }
};

// For role_of() and configure_hint(). `path` must outlive it.
FoundFile folder_at(const std::string& path);

// Adds " (2)" and so on to names that have come before.
void make_names_unique(std::span<std::string* const> names);

// Puts the entries in the order that one job would run them in, numbers them, and makes their names
// unique. One that runs in turn gets its number as its phase. Throws Error if some wait for each
// other.
void settle_entries(BuildFolder& folder);

// "FOLDER PROBLEM; run `COMMAND`".
[[noreturn]] void throw_unusable(const std::string& folder, std::string_view problem,
                                 std::string_view mending_command);

// Throws that unless the folder is where it was configured.
void require_unmoved(const std::string& folder, const std::string& configured_at,
                     std::string_view mending_command);

// One command for sh, with its paths moved.
std::string script_of(const Texts& words, const BuildFolder::Relocation& moved);

// From the current folder, and quoted for a shell.
std::string path_to_type(std::string_view path);

}  // namespace assay
