#include "vcs/checkout.hpp"

#include <fmt/format.h>

#include "sys/file.hpp"
#include "sys/path.hpp"
#include "sys/process.hpp"

namespace assay {
namespace {

// A run is stored without its revision sooner than wait longer for it.
const Limits revision_limits{.timeout = 5};

Revision git_revision(const std::string& top) {
  const std::string status = output_of(git(top, {"status", "--porcelain=v2", "--branch",
                                                 "--no-ahead-behind", "--untracked-files=no"}),
                                       revision_limits);
  Revision revision;
  for (std::string_view line : split_words(status, "\n")) {
    if (consume(line, "# branch.oid ") && line != "(initial)") revision.name = line;
    if (line.size() > 1 && line[1] == ' ' && line[0] != '#') revision.edited = true;
  }
  return revision;
}

// svnversion prints "12", or "10:12M" for a mixed and modified working copy.
Revision svn_revision(const std::string& top) {
  const std::string text = output_of({.argv = {"svnversion"}, .cwd = top}, revision_limits);
  std::string_view rest = trim(text);
  auto number = consume_number(rest);
  if (consume(rest, ":")) number = consume_number(rest);
  if (!number) return {};
  return {fmt::format("r{}", *number), contains(rest, 'M')};
}

std::vector<std::string> git_changes(const std::string& top, const std::string& since) {
  const std::string commit = required_commit(top, since.empty() ? "HEAD" : since);
  const std::string names =
      output_of(git(top, {"diff", "--name-only", "-z", "--no-renames", commit, "--"})) +
      output_of(git(top, {"ls-files", "-z", "--others", "--exclude-standard"}));
  std::vector<std::string> paths;
  for (const std::string_view name : split_words(names, {"\0", 1}))
    paths.push_back(join(top, name));
  return paths;
}

// Each line has eight columns of flags before its path.
std::vector<std::string> svn_changes(const std::string& top, const std::string& since) {
  constexpr std::size_t flag_columns = 8;
  std::string lines = output_of(svn(top, {"status"}));
  if (!since.empty()) lines += output_of(svn(top, {"diff", "--summarize", "--revision=" + since}));
  std::vector<std::string> paths;
  for (const std::string_view line : split_words(lines, "\n")) {
    if (line.size() <= flag_columns) continue;
    std::string path = absolute_path(line.substr(flag_columns), top);
    // A folder's properties change whenever anything below it does.
    if (line[0] != ' ' || !is_folder(path)) paths.push_back(std::move(path));
  }
  return paths;
}

}  // namespace

std::optional<Checkout> checkout_of(const std::string& folder) {
  for (std::string_view top = folder;; top = folder_of(top)) {
    if (exists(join(top, ".git"))) return Checkout{std::string(top)};
    if (exists(join(top, ".svn"))) return Checkout{std::string(top), true};
    if (top == "/") return std::nullopt;
  }
}

EnvChanges outside_git_hook() {
  return {{"GIT_DIR", {}},    {"GIT_WORK_TREE", {}},  {"GIT_INDEX_FILE", {}},
          {"GIT_PREFIX", {}}, {"GIT_COMMON_DIR", {}}, {"GIT_OBJECT_DIRECTORY", {}}};
}

Command git(const std::string& folder, std::vector<std::string> arguments) {
  Command command{.argv = std::move(arguments), .cwd = folder, .env = outside_git_hook()};
  command.argv.insert(command.argv.begin(), "git");
  // Without optional locks, git leaves the user's index alone.
  command.env.insert({{"GIT_OPTIONAL_LOCKS", "0"}, {"GIT_TERMINAL_PROMPT", "0"}, {"LC_ALL", "C"}});
  return command;
}

Command svn(const std::string& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"svn", "--non-interactive"});
  // In cron's locale, svn refuses any path that is not ASCII.
  return {.argv = std::move(arguments), .cwd = folder, .env = {{"LC_ALL", "C.UTF-8"}}};
}

Revision revision_of(const std::string& folder) try {
  if (auto name = env_value("ASSAY_REVISION"); name && !name->empty()) return {std::move(*name)};
  const std::optional<Checkout> checkout = checkout_of(folder);
  if (!checkout) return {};
  return checkout->subversion ? svn_revision(checkout->top) : git_revision(checkout->top);
} catch (const Error&) {
  return {};
}

std::string commit_called(const std::string& folder, const std::string& name) {
  // Unlike rev-parse, this fails only if git itself cannot work here.
  const std::string hashes = output_of(git(folder, {"rev-list", "--ignore-missing", "--no-walk",
                                                    "--end-of-options", name + "^{commit}", "--"}));
  const std::vector<std::string_view> found = split_words(hashes);
  return found.size() == 1 ? std::string(found.front()) : "";
}

std::string required_commit(const std::string& folder, const std::string& name) {
  std::string hash = commit_called(folder, name);
  if (hash.empty()) throw Error(name + ": no such revision");
  return hash;
}

std::vector<std::string> changed_files(const Checkout& checkout, const std::string& since) {
  return checkout.subversion ? svn_changes(checkout.top, since) : git_changes(checkout.top, since);
}

}  // namespace assay
