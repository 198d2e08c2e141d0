// A program to start: its arguments, folder and environment.
#pragma once

#include <span>

#include <sys/types.h>

#include "model/settings.hpp"

namespace assay {

struct Account {
  uid_t user = 0;
  gid_t group = 0;
};

// The files that pass between assay and a command. It matters only if that runs on a target.
struct Exchange {
  // A file or, in a guest, a folder that the command is to write.
  struct Output {
    std::string path;
    std::string copy;    // where it arrives at home
    bool grows = false;  // it is read while the command runs
  };

  Texts folders;  // they start empty there, and are removed when the attempt is over
  Texts inputs;   // files, or folders with all that they hold
  std::string
      program_folder;  // one on its PATH that is home's, even if it lies outside the project
  std::vector<Output> outputs;
  std::string view_of;  // if given, the working folder is to be a private view of this one
  std::string hidden_prefix;

  void bring_back(const std::string& path, bool grows = false) {
    outputs.push_back({path, path, grows});
  }
};

struct Command {
  std::vector<std::string> argv;
  std::string cwd;  // empty: where assay was started
  EnvChanges env;
  std::string input = "/dev/null";  // empty: assay's own standard input
  // Stay in assay's process group, as a program must to read from the terminal.
  bool foreground = false;
  // Its standard output is a pseudo-terminal that it controls. So is its input, if it has no other.
  bool terminal = false;
  // It is sh, and runs a script that stands for one program. See Ending.
  bool through_shell = false;
  // If given, it runs a script that has no #! line.
  std::string script_shell;
  std::optional<mode_t> umask;
  std::optional<Account> account;  // only root can start a program as another

  Exchange exchange;

  void set_script(std::string script) {
    argv = {"/bin/sh", "-c", std::move(script)};
    through_shell = true;
  }
};

inline constexpr std::string_view advice_for_windows_programs =
    R"(to run a Windows program under Wine, give its suite in assay.toml command = ["wine", )"
    R"("{test}"], and for one of Wine's own tests format = "winetest" too)";

// Call it once, with the words after the program's name, before any thread starts.
void note_own_arguments(std::span<const std::string> arguments);

// What this program was started with, as one could type it.
std::string own_command_line();
bool was_typed(std::string_view argument);

// From assay's own environment.
std::optional<std::string> env_value(const char* name);

// What turns assay's own environment into this one, which `env -0` printed.
EnvChanges changes_to(std::string_view environment);

// As the command will see it.
std::optional<std::string> env_value(const Command& command, const char* name);

std::string search_path(const Command& command);

// The path to execute: argv[0], looked up on the command's own PATH if it has no slash. Empty if it
// is not found there.
std::string find_program(const Command& command);

}  // namespace assay
