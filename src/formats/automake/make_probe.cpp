#include "formats/automake/make_probe.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sys/file.hpp"
#include "sys/job_server.hpp"
#include "sys/machine.hpp"
#include "sys/parallel.hpp"
#include "sys/path.hpp"
#include "sys/process.hpp"

namespace assay::automake {
namespace {

constexpr std::size_t deepest_subfolder = 40;

constexpr std::string_view wanted_variables =
    "%TESTS TEST_LOGS TEST_SUITE_LOG %TESTS_ENVIRONMENT AM_TESTS_FD_REDIRECT DISABLE_HARD_ERRORS "
    "%LOG_DRIVER %LOG_DRIVER_FLAGS %LOG_COMPILE check_% BUILT_SOURCES PROGRAMS SUBDIRS SHELL VPATH "
    "srcdir top_srcdir AM_MAKEFLAGS AUTOMAKE am__is_gnu_make am__check_pre "
    "am__common_driver_flags";

// Runs the goal, and returns what make printed. `env` gets the environment of the probe's recipe.
std::string run_probe(const std::string& folder, const MakeCall& call, Texts arguments,
                      std::string_view recipe_end, EnvChanges& env) {
  const TemporaryFolder scratch;
  const std::string dump = join(scratch.path(), "env");
  // The values come as NAME=VALUE between two control characters.
  arguments.insert(
      arguments.begin(),
      {"-o", "Makefile", "--eval",
       fmt::format("assay-probe: ; +@$(foreach v,$(filter {},$(.VARIABLES)),$(info "
                   "\1$v=$($v)\2))env -0 >{}{}",
                   wanted_variables, replace_all(shell_quote(dump), "$", "$$"), recipe_end)});
  Command command = make_command(folder, call, arguments);
  const std::optional<std::string> language = env_value(command, "LANGUAGE");
  command.env["LANGUAGE"] = "en";
  std::string out;
  std::string err;
  const Ending ending = run_piped(command, {appending_to(out), appending_to(err)}, {});
  if (!exists(dump) && recipe_end.empty())
    throw Error(fmt::format("GNU make {} in {}: {}", ending_text(ending), shown_path(folder),
                            clip(last_line(err), 500)));
  if (!exists(dump)) return out;
  env = changes_to(read_file(dump));
  for (const auto& [name, none] : outside_make()) env[name] = none;
  if (env_value({.env = env}, "LANGUAGE") == "en") env["LANGUAGE"] = language;
  return out;
}

NamedTexts variables_in(std::string_view out) {
  NamedTexts variables;
  for (std::string_view rest = out; contains(rest, '\1');) {
    rest.remove_prefix(rest.find('\1') + 1);
    const std::string_view setting = rest.substr(0, rest.find('\2'));
    // The rule that prints them is in the database too.
    if (const std::size_t equals = setting.find('='); !setting.starts_with('$'))
      variables[std::string(setting.substr(0, equals))] = setting.substr(equals + 1);
  }
  return variables;
}

// If make has to remake a file that it includes, it prints its database and starts afresh.
MakeFolder probe_once(const std::string& path, const MakeCall& call) {
  MakeFolder folder{path, call};
  const std::string out = run_probe(path, call, {"-p", "assay-probe"}, "", folder.env);
  const std::size_t start = std::min(out.rfind("\n# Make data base"), out.size());
  folder.variables = variables_in(std::string_view(out).substr(0, start));
  folder.database = MakeDatabase(std::string_view(out).substr(start));
  if (folder.value("SHELL").empty() || !folder.database.has_rule("assay-probe"))
    throw Error(fmt::format("what make printed in {} is not as GNU make has it", shown_path(path)));
  folder.rules = out.substr(std::min(out.find("\n# Files\n", start), out.size()));
  return folder;
}

// Whether a variable that is set for this goal has an effect on the tests without being exported.
bool reaches_tests(const std::string& goal, const std::string& name, const MakeFolder& folder) {
  if (goal == "check" || goal == "check-recursive") return name == "SUBDIRS";
  if (goal == "check-TESTS" && !folder.value("am__check_pre").empty())
    return name == "TESTS" || name == "TEST_LOGS";
  return goal != "check-am";
}

// `make check` starts further makes before it gets to a test. They get AM_MAKEFLAGS, and whatever
// is exported for the goals on the way.
MakeFolder probe_folder(const std::string& path, MakeCall call) {
  if (!exists(join(path, "Makefile"))) throw Error(shown_path(path) + " has no Makefile");
  MakeFolder folder = probe_once(path, call);
  const std::string flags = folder.value("AM_MAKEFLAGS");
  bool differs = !flags.empty();
  NamedTexts for_goals;
  for (const std::string& goal : folder.check_goals()) {
    if (!folder.database.rule(goal).has_variables) continue;
    EnvChanges env = call.env;
    const std::string out =
        run_probe(path, call, {"-n", "--eval", goal + ": assay-probe", goal}, "; exit 1", env);
    for (auto& [name, value] : variables_in(out)) {
      if (reaches_tests(goal, name, folder) && trim(value) != folder.value(name))
        for_goals[name] = std::move(value);
    }
    call.env = std::move(env);
    differs = true;
  }
  if (!flags.empty()) call.flags += " " + flags;
  if (differs) folder = probe_once(path, call);
  for (auto& [name, value] : for_goals) folder.variables[name] = std::move(value);
  return folder;
}

// Its own tests come where SUBDIRS has a dot, or else last.
std::vector<MakeFolder> probe_from(const std::string& path, const MakeCall& call,
                                   std::size_t depth) {
  if (depth > deepest_subfolder)
    throw Error("SUBDIRS leads round in a circle at " + shown_path(path));
  MakeFolder own = probe_folder(path, call);
  Texts names = own.is_automake() ? own.words("SUBDIRS") : Texts();
  if (std::ranges::count(names, ".") == 0) names.emplace_back(".");
  const MakeCall below{own.env, own.call.flags};
  std::vector<std::vector<MakeFolder>> parts(names.size());
  const std::size_t threads = depth == 0 ? std::min(names.size(), usable_cores()) : 1;
  in_parallel(threads, [&](std::size_t first) {
    for (std::size_t i = first; i < names.size(); i += threads) {
      if (names[i] != ".") parts[i] = probe_from(absolute_path(names[i], path), below, depth + 1);
    }
  });
  parts[std::ranges::find(names, ".") - names.begin()].push_back(std::move(own));
  std::vector<MakeFolder> all;
  for (std::vector<MakeFolder>& part : parts) std::ranges::move(part, std::back_inserter(all));
  return all;
}

}  // namespace

Command make_command(const std::string& folder, const MakeCall& call, const Texts& arguments) {
  Command command{{env_value("MAKE").value_or("make")}, folder, call.env};
  if (!call.flags.empty() || contains(command.argv.front(), ' '))
    command.argv = {"/bin/sh", "-c",
                    fmt::format(R"(exec {}{} "$@")", command.argv.front(), call.flags), "make"};
  command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
  return command;
}

std::string MakeFolder::value(const std::string& name) const {
  const auto found = variables.find(name);
  return found != variables.end() ? std::string(trim(found->second)) : "";
}

Texts MakeFolder::words(const std::string& name) const {
  const std::string text = value(name);
  const std::vector<std::string_view> all = split_words(text);
  return {all.begin(), all.end()};
}

Texts MakeFolder::check_goals() const {
  return {"check", "check-recursive", "check-am", "check-TESTS", value("TEST_SUITE_LOG")};
}

std::string MakeFolder::locate(const std::string& name) const {
  if (exists(join(path, name))) return name;
  const std::string folders = value("VPATH");
  for (const std::string_view folder : split_words(folders, ": \t")) {
    if (exists(join(path, join(folder, name)))) return join(folder, name);
  }
  return {};
}

std::vector<MakeFolder> probe_tree(const std::string& top) {
  return probe_from(top, {outside_make()}, 0);
}

}  // namespace assay::automake
