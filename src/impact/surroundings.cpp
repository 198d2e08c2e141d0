#include "impact/surroundings.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "sys/path.hpp"

namespace assay {
namespace {

// A shell sets these anew.
constexpr auto set_by_shells = std::to_array<std::string_view>({"_", "OLDPWD", "PWD", "SHLVL"});

constexpr auto volatile_starts = std::to_array<std::string_view>(
    {"ACTIONS_", "ALACRITTY_", "BUILDKITE_", "CIRCLE_", "CIRRUS_", "CI_", "GITHUB_", "GITLAB_",
     "GNOME_TERMINAL_", "HYPERFINE_", "KITTY_", "KONSOLE_", "RUNNER_", "SSH_", "TMUX", "VSCODE_",
     "WEZTERM_", "XDG_SESSION_"});
constexpr auto volatile_names = std::to_array<std::string_view>(
    {"ASSAY_REVISION", "BUILD_DISPLAY_NAME", "BUILD_ID", "BUILD_NUMBER", "BUILD_TAG", "BUILD_URL",
     "GIT_COMMIT", "GIT_PREVIOUS_COMMIT", "GIT_PREVIOUS_SUCCESSFUL_COMMIT", "GPG_TTY", "HOSTNAME",
     "INVOCATION_ID", "JOURNAL_STREAM", "PYTEST_CURRENT_TEST", "SYSTEMD_EXEC_PID", "WINDOWID",
     "WT_SESSION"});

std::string limits_text() {
  std::string text;
  for (const auto resource :
       {RLIMIT_AS, RLIMIT_CPU, RLIMIT_DATA, RLIMIT_FSIZE, RLIMIT_NOFILE, RLIMIT_STACK}) {
    rlimit limit{};
    getrlimit(resource, &limit);
    text += fmt::format("{} ", limit.rlim_cur);
  }
  return text;
}

}  // namespace

RunSurroundings surroundings_now(const std::string& root, FileStates& states) {
  RunSurroundings now{.root = root,
                      .program = states.input(Aspect::entry, real_path("/proc/self/exe"))};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('='));
    if (std::ranges::count(set_by_shells, name) == 0)
      now.variables.emplace(name, digest_of(without_root(text, root)));
  }
  utsname system{};
  uname(&system);
  const mode_t mask = umask(0);
  umask(mask);
  now.facts = {
      {"assay itself", now.program.state.digest},
      {"the kernel",
       digest_of(fmt::format("{} {} {}", system.machine, system.release, system.version))},
      {"the user", digest_of(fmt::format("{} {}", geteuid(), getegid()))},
      {"the umask", digest_of(std::to_string(mask))},
      {"a limit of ulimit", digest_of(limits_text())},
      {"the folder in which assay is started", digest_of(relative_path(start_folder(), root))}};
  return now;
}

bool is_volatile_variable(std::string_view name) {
  return std::ranges::count(volatile_names, name) != 0 ||
         std::ranges::any_of(volatile_starts,
                             [&](std::string_view start) { return name.starts_with(start); });
}

Texts differing_names(const std::map<std::string, Digest>& a,
                      const std::map<std::string, Digest>& b) {
  std::vector<std::pair<std::string, Digest>> odd;
  std::ranges::set_symmetric_difference(a, b, std::back_inserter(odd));
  Texts names;
  for (auto& [name, digest] : odd) {
    if (names.empty() || names.back() != name) names.push_back(std::move(name));
  }
  return names;
}

}  // namespace assay
