// The keys that send tests to another machine, and those that watch its kernel.
#pragma once

#include "model/placeholders.hpp"
#include "settings/flag_values.hpp"
#include "settings/key.hpp"
#include "settings/readers.hpp"

namespace assay {

struct SshAddress {
  std::string user;  // these two may be empty
  std::string port;
  std::string host;
};

// Throws Error unless it is ssh://[USER@]HOST[:PORT].
SshAddress parse_ssh_url(std::string_view url);

// "64M" and "1G". Nothing if the text is no such size.
std::optional<std::uint64_t> parse_size(std::string_view text);

Texts read_targets(const TomlValue& value);
Texts read_target_command(const TomlValue& value);  // none, or one line for sh
OutputReferences read_vm_member(const TomlValue& member);
std::string read_pattern(const TomlValue& value);

std::string parse_target(const std::string& word);
std::string parse_kernel(const std::string& word);
std::string parse_module(const std::string& word);
std::string parse_disk(const std::string& word);
std::string parse_pattern(const std::string& word);
std::string parse_glob(const std::string& word);

inline void add_to_weaker(const Texts& flagged, Texts& weaker) {
  weaker.insert(weaker.end(), flagged.begin(), flagged.end());
}

// Paths and commands are templates.
struct TargetKeys : KeyTable {
  Key<Texts> target{
      *this,
      {.name = "target",
       .read = read_targets,
       .scope = Scope::some_tests,
       .flag = {"--target", "URL", "Run the tests at ssh://[USER@]HOST[:PORT], which needs only sh",
                KeyFlag::Takes::each},
       .parse = as_list<parse_target>}};
  Key<Texts> command{*this,
                     {.name = "target-command",
                      .read = read_target_command,
                      .scope = Scope::some_tests,
                      .flag = {"--target-command", "COMMAND",
                               "The same through a command that takes a script, as `ssh HOST` does",
                               KeyFlag::Takes::each},
                      .parse = [](const std::string& word) { return Texts{as_template(word)}; }}};
  Key<Texts> files{*this,
                   {.name = "files",
                    .read = read_list<read_template>,
                    .flag = {"--files", "GLOB", "Copy these to a target too", KeyFlag::Takes::each},
                    .parse = as_list<parse_glob>,
                    .combine = add_to_weaker}};
  Key<std::string> folder{*this, {"target-dir", read_string, {}, Scope::some_tests}};
  Key<CommandLine> revive{*this, {"target-revive", read_plain_command, {}, Scope::some_tests}};
  Key<double> patience{*this, {"target-patience", read_seconds, 30, Scope::some_tests}};

  // Each member's value is a list of texts.
  Key<OutputReferences> vm{
      *this, {.name = "vm", .read = read_vm_member, .scope = Scope::some_tests, .by_member = true}};
  Key<std::string> kernel{
      *this,
      {.name = "vm's kernel",
       .flag = {"--vm", "KERNEL", "Run the tests in a QEMU guest of this kernel"},
       .parse = parse_kernel}};
  Key<std::string> modules{
      *this,
      {.name = "vm's modules",
       .flag = {"--vm-modules", "DIR", "The folder with that kernel's modules"},
       .parse = [](const std::string& word) { return as_template(parse_folder(word)); }}};
  Key<Texts> load{*this,
                  {.name = "vm's load",
                   .flag = {"--vm-load", "MODULE",
                            "Load this in the guest: a name or a file, and any parameters",
                            KeyFlag::Takes::each},
                   .parse = as_list<parse_module>}};
  Key<Texts> disks{*this,
                   {.name = "vm's disks",
                    .flag = {"--vm-disk", "SIZE",
                             "Give the guest a scratch disk: a size such as 64M, or an image",
                             KeyFlag::Takes::each},
                    .parse = as_list<parse_disk>}};

  Key<bool> watch{
      *this,
      {.name = "kernel-watch",
       .read = read_boolean,
       .flag = {"--kernel-watch", "", "Fail a test during which the kernel warns, as in a guest",
                KeyFlag::Takes::nothing},
       .parse = switch_on}};
  Key<Texts> allow{*this,
                   {.name = "kernel-allow",
                    .read = read_list<read_pattern>,
                    .flag = {"--kernel-allow", "REGEX", "Excuse the kernel's reports that match",
                             KeyFlag::Takes::each},
                    .parse = as_list<parse_pattern>,
                    .combine = add_to_weaker}};
};

extern const TargetKeys target_keys;

enum class Venue { home, bare_target, guest };

// Where the settings send a test. A flag wins over a key. Throws Error if they name both a target
// and a guest.
Venue venue_of(const Settings& settings);
inline Venue venue_of(const Test& test) { return venue_of(*test.settings); }

bool watches_kernel(const Test& test);

}  // namespace assay
