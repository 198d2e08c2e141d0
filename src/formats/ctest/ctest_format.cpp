// The tests of a folder that CMake has configured.
#include <fmt/format.h>

#include <algorithm>

#include "formats/build_entry.hpp"
#include "formats/ctest/cmake_build.hpp"
#include "formats/ctest/ctest_entries.hpp"
#include "formats/ctest/ctest_run.hpp"
#include "formats/launch.hpp"
#include "settings/core_keys.hpp"
#include "settings/flag_values.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::ctest {
namespace {

struct CtestKeys : KeyTable {
  Key<std::string> config{
      *this,
      {.name = "build-config",
       .read = read_string,
       .scope = Scope::suite,
       .flag = {"--build-config", "NAME", "CMake's configuration, as for ctest -C"},
       .parse = parse_text}};
};

const CtestKeys ctest_keys;

bool declares_tests(const FoundFile& folder) {
  return folder.beside("CTestTestfile.cmake") || folder.beside("DartTestfile.txt");
}

// The one that `include(CTest)` writes down. May be empty.
std::string default_timeout(const std::string& folder) {
  std::string text = text_or_nothing(join(folder, "CTestConfiguration.ini"));
  if (text.empty()) text = text_or_nothing(join(folder, "DartConfiguration.tcl"));
  std::string_view seconds;
  for (std::string_view line : split_words(text, "\n")) {
    if (consume(line, "TimeOut:")) seconds = trim(line);
  }
  return std::string(seconds);
}

// ctest splits each command into words itself, and starts no shell.
std::string script_for(const Texts& commands, const std::string& folder) {
  if (commands.empty()) return {};
  std::string script = "cd " + shell_quote(folder);
  for (const std::string& command : commands) {
    script += " && ";
    char quote = 0;
    for (const char c : command) {
      if (c == quote || (quote == 0 && contains("'\"", c))) quote = c == quote ? '\0' : c;
      const bool is_special =
          quote == 0 ? contains("$`&|;<>()*?[#~", c) : quote == '"' && contains("$`", c);
      script.append(is_special ? "\\" : "") += c;
    }
  }
  return script;
}

class CtestFolder final : public BuildFolder {
 public:
  CtestFolder(const std::string& folder, const std::string& config, const Warn& warn)
      : BuildFolder(folder), build_(folder, config) {
    Declarations declarations = read();
    setup = script_for(declarations.commands_before, folder);
    teardown = script_for(declarations.commands_after, folder);
    entries = entries_of(std::move(declarations),
                         {folder, build_.root(), build_.config(), build_.cache()["CMAKE_ROOT"],
                          default_timeout(folder), build_.release()},
                         warn);
  }

  bool can_build() const override { return true; }

  std::vector<Command> build_commands(std::span<const Test> tests,
                                      std::size_t jobs) const override {
    std::vector<Texts> commands;
    for (const CtestRecipe& recipe : recipes_of<CtestRecipe>(*this, tests)) {
      if (is_on(recipe.value("DISABLED"))) continue;
      Texts& words = commands.emplace_back(recipe.command);
      for (const char* name : {"ENVIRONMENT", "ENVIRONMENT_MODIFICATION", "REQUIRED_FILES"})
        std::ranges::copy(recipe.list(name), std::back_inserter(words));
    }
    return build_.build_commands(commands, tests.empty(), jobs);
  }

  bool knows_what_tests_need() const override { return false; }

  Command refresh_command() const override { return build_.refresh_command(); }

  std::string sign_of_staleness() const override { return build_.sign_of_staleness(); }

  std::string configure_script(const Relocation& moved) const override {
    return build_.configure_script(moved);
  }

 private:
  Declarations read() const try {
    return read_declarations(build_.program("CMAKE_CTEST_COMMAND", "ctest"), path, build_.config());
  } catch (const Error& error) {
    throw_unusable(path, fmt::format("has tests that cannot be listed: {}", error.what()),
                   "cmake " + path_to_type(build_.root().empty() ? path : build_.root()));
  }

  CmakeBuild build_;
};

class CtestFormat final : public BuildFormat {
 public:
  CtestFormat()
      : BuildFormat({.name = "ctest",
                     .keys = &ctest_keys,
                     .optional_keys = case_keys(),
                     .travels = FormatFacts::Travels::to_guests}) {}

  // Where only a subfolder has called enable_testing(), that one is the top.
  Role role_of(const FoundFile& folder) const override {
    if (folder.beside("CMakeCache.txt")) {
      const bool is_finished = exists(join(folder.folder, "CMakeFiles/TargetDirectories.txt"));
      return declares_tests(folder) || !is_finished ? Role::top : Role::none;
    }
    if (!declares_tests(folder)) return Role::none;
    const std::string root = cache_folder_of(folder.folder);
    for (std::string above(folder.folder); above != root && above != "/";) {
      above = std::string(folder_of(above));
      if (declares_tests(folder_at(above))) return Role::part;
    }
    return Role::top;
  }

  std::string_view configure_hint(const FoundFile& folder) const override {
    return folder.beside("CMakeLists.txt") ? "cmake -B build" : "";
  }

  std::string_view why_no_tests(const FoundFile& folder) const override {
    return folder.beside("CMakeCache.txt") ? "the project does not call enable_testing()" : "";
  }

  std::string flavour_of(const Test& test) const override { return ctest_keys.config.of(test); }

  std::unique_ptr<BuildFolder> open(const std::string& folder, const std::string& flavour,
                                    const Warn& warn) const override {
    return std::make_unique<CtestFolder>(folder, flavour, warn);
  }

  Verdict run(const Test& test, const Attempt& attempt) const override {
    return run_ctest_entry(test, attempt);
  }

  std::optional<CaseProgram> program_of(const Test& test, const Attempt& attempt) const override {
    return ctest_program(test, attempt);
  }

  std::optional<Command> by_hand(const Test& test, const Attempt& attempt) const override {
    return ctest_command(test, recipe_of<CtestRecipe>(test), attempt);
  }
};

}  // namespace
}  // namespace assay::ctest

namespace assay {

const Format& ctest_format() {
  static const ctest::CtestFormat instance;
  return instance;
}

}  // namespace assay
