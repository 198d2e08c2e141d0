#include "formats/meson/meson_entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "formats/launch.hpp"
#include "sys/path.hpp"

namespace assay::meson {
namespace {

constexpr std::array<std::string_view, 25> known_fields{"cmd_args",
                                                        "cmd_is_built",
                                                        "cmd_is_exe",
                                                        "depends",
                                                        "env",
                                                        "exe_fname",
                                                        "exe_runner",
                                                        "exe_wrapper",
                                                        "expected_exitcode",
                                                        "expected_fail",
                                                        "extra_paths",
                                                        "fname",
                                                        "is_cross_built",
                                                        "is_parallel",
                                                        "name",
                                                        "needs_exe_wrapper",
                                                        "priority",
                                                        "project_name",
                                                        "protocol",
                                                        "should_fail",
                                                        "suite",
                                                        "timeout",
                                                        "verbose",
                                                        "version",
                                                        "workdir"};

bool is_known(std::string_view field) { return std::ranges::count(known_fields, field) != 0; }

// Python writes a method or the member of an enum by its name, or as a call that looks it up.
const PickleValue* last_argument_or_itself(const PickleValue* value) {
  return value->items.empty() ? value : value->items.back();
}

TestProtocol protocol_of(const PickleValue& value) {
  static constexpr std::array<std::string_view, 4> names{"EXITCODE", "TAP", "GTEST", "RUST"};
  const PickleValue& member = *last_argument_or_itself(&value);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (member.kind == PickleValue::Kind::number ? member.number == static_cast<double>(i)
                                                 : member.text.ends_with(names.at(i)))
      return static_cast<TestProtocol>(i);
  }
  throw Error("assay does not know its protocol");
}

void add_env_steps(const PickleValue& env, std::vector<EnvStep>& steps) {
  for (const PickleValue* step : env["envvars"].items) {
    if (step->items.size() != 4) throw Error("assay does not know the form of its environment");
    const std::string& method = last_argument_or_itself(step->items[0])->text;
    const std::string operation = method.substr(method.rfind('_') + 1);
    if (operation != "set" && operation != "append" && operation != "prepend")
      throw Error(fmt::format("assay does not know the operation {} of its environment", method));
    const std::string& separator = step->items[3]->text;
    steps.push_back({operation, step->items[1]->text,
                     fmt::format("{}", fmt::join(step->items[2]->texts(), separator)), separator});
  }
}

// Without the arguments. Empty for a program of another machine that has no wrapper.
Texts program_of(const PickleValue& test, MesonRecipe& recipe) {
  Texts program = test["fname"].texts();
  if (program.empty()) throw Error("it has no program");
  if (program.front().ends_with(".jar")) program.insert(program.begin(), {"java", "-jar"});
  if (!test["is_cross_built"].is_true() || !test["needs_exe_wrapper"].is_true()) return program;
  const bool is_foreign =
      test[test["cmd_is_exe"].kind == PickleValue::Kind::none ? "cmd_is_built" : "cmd_is_exe"]
          .is_true();
  const PickleValue& wrapper = test[test["exe_runner"].is_true() ? "exe_runner" : "exe_wrapper"];
  if (!wrapper.is_true()) return is_foreign ? Texts() : program;
  if (const auto& words = wrapper["command"].items; words.empty() || !words.front()->is_true()) {
    if (is_foreign)
      throw Error(
          fmt::format("the exe_wrapper {} of the cross file was not found", wrapper["name"].text));
    return program;
  }
  const Texts words = wrapper["command"].texts();
  recipe.env.push_back({"set", "MESON_EXE_WRAPPER", command_text({words})});
  if (is_foreign) program.insert(program.begin(), words.begin(), words.end());
  return program;
}

// A suite is PROJECT or PROJECT:NAME. `wanted` may leave out either half.
bool is_in_suite(std::string_view suite, std::string_view wanted) {
  const auto halves = [](std::string_view text) {
    const std::size_t colon = std::min(text.find(':'), text.size());
    return std::pair(text.substr(0, colon), text.substr(std::min(colon + 1, text.size())));
  };
  const auto [project, name] = halves(suite);
  const auto [first, second] = halves(wanted);
  if (second.empty()) return first == project || first == name;
  return second == name && (first.empty() || first == project);
}

const PickleValue& setup_of(const PickleValue& test, const MesonFacts& facts) {
  static const PickleValue none;
  if (facts.setups == nullptr) return none;
  const std::string name =
      contains(facts.setup, ':') ? facts.setup : test["project_name"].text + ":" + facts.setup;
  const PickleValue& setup = (*facts.setups)[name];
  if (!setup.is_true()) throw Error("there is no test setup " + name);
  if (setup["gdb"].is_true())
    throw Error(fmt::format("the test setup {} starts gdb, which needs `meson test`", name));
  return setup;
}

void fill_recipe(const PickleValue& test, const PickleValue& setup, const MesonFacts& facts,
                 MesonRecipe& recipe) {
  for (auto fields = test.members(); fields.size() > 1; fields = fields.subspan(2)) {
    if (!is_known(fields[0]->text) && fields[1]->is_true())
      throw Error(fmt::format("assay does not know its property {}, which could change the verdict",
                              fields[0]->text));
  }
  recipe.cwd =
      absolute_path(test["workdir"].text.empty() ? "." : test["workdir"].text, facts.folder);
  recipe.protocol = protocol_of(test["protocol"]);
  recipe.should_fail = test["should_fail"].is_true() || test["expected_fail"].is_true();
  recipe.expected_exit = static_cast<int>(std::clamp(test["expected_exitcode"].number, -1e6, 1e6));
  const PickleValue& multiplier = setup["timeout_multiplier"];
  recipe.timeout = std::max(test["timeout"].number, 0.0) *
                   (multiplier.kind == PickleValue::Kind::none ? 1 : multiplier.number);

  add_env_steps(setup["env"], recipe.env);
  // Meson heeds only those of a setup.
  for (std::string& name : setup["env"]["unset_vars"].texts())
    recipe.env.push_back({"unset", std::move(name)});
  add_env_steps(test["env"], recipe.env);
  if (const Texts paths = test["extra_paths"].texts(); !paths.empty())
    recipe.env.push_back({"prepend", "PATH", fmt::format("{}", fmt::join(paths, ":")), ":"});

  const Texts program = program_of(test, recipe);
  if (program.empty()) return;
  recipe.command = setup["exe_wrapper"].texts();
  recipe.is_under_valgrind =
      !recipe.command.empty() && contains(recipe.command.front(), "valgrind");
  recipe.command.insert(recipe.command.end(), program.begin(), program.end());
  std::ranges::move(test["cmd_args"].texts(), std::back_inserter(recipe.command));
  for (const std::string& id : test["depends"].texts()) {
    if (const auto files = facts.target_files.find(id); files != facts.target_files.end())
      recipe.targets.insert(recipe.targets.end(), files->second.begin(), files->second.end());
  }
}

BuildEntry entry_of(const PickleValue& test, const MesonFacts& facts) {
  const std::string& project = test["project_name"].text;
  BuildEntry entry{.name = test["name"].text, .short_name = project + ":" + test["name"].text};
  if (test["name"].kind != PickleValue::Kind::text) throw Error("a test has no name");
  const Texts suites = test["suite"].texts();
  for (const std::string& suite : suites) {
    if (const std::size_t colon = suite.find(':'); colon != std::string::npos)
      entry.labels.push_back(suite.substr(colon + 1));
  }
  if (project != facts.project) entry.labels.push_back(project);
  entry.ties.priority = test["priority"].number;
  entry.ties.alone = !test["is_parallel"].is_true();
  MesonRecipe recipe{.release = facts.release};
  try {
    const PickleValue& setup = setup_of(test, facts);
    for (const std::string& unwanted : setup["exclude_suites"].texts()) {
      for (const std::string& suite : suites)
        entry.on_request = entry.on_request || is_in_suite(suite, unwanted);
    }
    fill_recipe(test, setup, facts, recipe);
  } catch (const Error& error) {
    recipe.problem = error.what();
  }
  entry.recipe = packed(recipe);
  return entry;
}

}  // namespace

std::vector<BuildEntry> entries_of(const PickleValue& tests, const MesonFacts& facts,
                                   const Warn& warn) {
  if (tests.kind != PickleValue::Kind::sequence) throw Error("it holds no list");
  std::vector<BuildEntry> entries;
  std::map<std::string, std::set<std::string>> projects;  // by the name of a test
  std::size_t phase = 0;
  for (const PickleValue* test : tests.items) {
    BuildEntry& entry = entries.emplace_back(entry_of(*test, facts));
    projects[entry.name].insert((*test)["project_name"].text);
    // One that is not parallel waits for all before it, and all after it wait for it.
    entry.ties.phase = entry.ties.alone ? ++phase : phase;
    if (entry.ties.alone) ++phase;
  }
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (projects.at(entries[i].name).size() > 1 &&
        (*tests.items[i])["project_name"].text != facts.project)
      entries[i].name = entries[i].short_name;
  }
  if (entries.empty()) return entries;
  for (auto fields = tests.items.front()->members(); fields.size() > 1;
       fields = fields.subspan(2)) {
    if (!is_known(fields[0]->text))
      warn(fmt::format(
          "assay does not know the property {} of Meson's tests; those that set it fail",
          fields[0]->text));
  }
  return entries;
}

}  // namespace assay::meson
