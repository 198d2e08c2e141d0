// The tests of a folder that an Automake project's `configure` has run in.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/automake/automake_entries.hpp"
#include "formats/automake/automake_run.hpp"
#include "formats/automake/helpers.hpp"
#include "formats/build_entry.hpp"
#include "formats/launch.hpp"
#include "formats/staleness.hpp"
#include "sys/content.hpp"
#include "sys/file.hpp"
#include "sys/job_server.hpp"
#include "sys/path.hpp"
#include "sys/process.hpp"

namespace assay::automake {
namespace {

// The line with which `configure` was started, as its log has it. May be empty.
std::string logged_invocation(const std::string& folder) {
  const std::string log = text_or_nothing(join(folder, "config.log"));
  for (std::string_view line : split_lines(log, 20)) {
    if (consume(line, "  $ ")) return std::string(trim(line));
  }
  return {};
}

class AutomakeFolder final : public BuildFolder {
 public:
  AutomakeFolder(const std::string& folder, const Warn& warn) : BuildFolder(folder) {
    const std::string invocation = logged_invocation(folder);
    const auto there = [&](std::string_view command) {
      return (folder == start_folder() ? "" : fmt::format("cd {} && ", path_to_type(folder))) +
             std::string(command);
    };
    const std::string configure = there(invocation.empty() ? "./configure" : invocation);
    if (!exists(join(folder, "config.status")))
      throw_unusable(folder, "is only half configured", configure);
    if (!exists(join(folder, "Makefile")))
      throw_unusable(folder, "is only half configured", there("./config.status"));
    const std::string makefile = read_file(join(folder, "Makefile"));
    for (std::string_view line : split_lines(makefile)) {
      if (consume(line, "abs_top_builddir = "))
        require_unmoved(folder, std::string(chomp(line)), configure);
    }
    try {
      folders_ = probe_tree(folder);
      entries = entries_of(folders_, folder, warn);
    } catch (const Error& error) {
      throw_unusable(folder, fmt::format("has tests that cannot be listed: {}", error.what()),
                     contains(error.what(), "Automake 1.11") ? "autoreconf -fi" : configure);
    }
  }

  bool can_build() const override { return true; }

  // Scripts may use any program, so only the programs that are other tests are left out.
  std::vector<Command> build_commands(std::span<const Test> tests,
                                      std::size_t jobs) const override {
    std::map<std::string, std::set<std::string>> needed;  // by folder
    for (const AutomakeRecipe& recipe : recipes_of<AutomakeRecipe>(*this, tests)) {
      for (const std::string& file :
           recipe.harness == Harness::serial ? Texts{recipe.name} : recipe.prerequisites) {
        if (!file.ends_with(".log")) needed[recipe.folder].insert(file);
      }
    }
    const Texts options = jobs == 0 ? Texts() : Texts{fmt::format("-j{}", jobs)};
    std::vector<Command> commands{make_command(path, {}, options)};
    for (const MakeFolder& folder : folders_) {
      std::ranges::move(commands_in(folder, needed[folder.path], options),
                        std::back_inserter(commands));
    }
    return commands;
  }

  Command refresh_command() const override {
    return make_command(path, {}, {"-s", "--no-print-directory", "Makefile"});
  }

  std::string sign_of_staleness() const override {
    RuleChecker checker;
    for (const MakeFolder& folder : folders_) {
      if (std::string sign = checker.sign_in(folder.rules, folder.path); !sign.empty()) return sign;
    }
    return {};
  }

  std::string configure_script(const Relocation& moved) const override {
    const auto top = std::ranges::find(folders_, path, &MakeFolder::path);
    const std::string sources = absolute_path(top->value("top_srcdir"), path);
    const std::string options = output_of({{"/bin/sh", "config.status", "--config"}, path});
    return fmt::format(
        "(cd {0} && {{ test -x configure || autoreconf -i; }}) && mkdir -p {1} && cd {1} && {2} "
        "{3}",
        shell_quote(moved(sources)), shell_quote(moved(path)),
        shell_quote(relative_path(sources, path) + "/configure"), moved(trim(options)));
  }

 private:
  // As in `make check`, the helpers come first.
  static std::vector<Command> commands_in(const MakeFolder& folder,
                                          const std::set<std::string>& needed,
                                          const Texts& options) {
    const Texts tests = folder.words("TESTS");
    const std::set<std::string> names(tests.begin(), tests.end());
    const auto is_program = [&](const std::string& file) {
      return !folder.database.rule(file).recipe.empty();
    };
    const bool has_scripts = !std::ranges::all_of(needed, is_program);
    Texts helpers = check_targets(folder);
    std::erase_if(helpers, [&](const std::string& file) {
      return names.contains(file) && !needed.contains(file) && !has_scripts;
    });
    Texts others;
    std::ranges::copy_if(needed, std::back_inserter(others), [&](const std::string& file) {
      return std::ranges::count(helpers, file) == 0 &&
             (is_program(file) || folder.locate(file).empty() ||
              !folder.database.pattern_rules_for(file).empty());
    });
    std::vector<Command> commands;
    MakeCall call = folder.call;
    for (const auto& [name, none] : outside_make()) call.env.erase(name);
    for (Texts targets : {helpers, others}) {
      if (targets.empty()) continue;
      targets.insert(targets.begin(), options.begin(), options.end());
      targets.insert(targets.begin(), "-s");
      commands.push_back(make_command(folder.path, call, targets));
    }
    return commands;
  }

  std::vector<MakeFolder> folders_;
};

class AutomakeFormat final : public BuildFormat {
 public:
  AutomakeFormat() : BuildFormat({.name = "automake", .optional_keys = case_keys()}) {}

  Role role_of(const FoundFile& folder) const override {
    const auto holds = [&](const char* name, std::string_view text, std::uint64_t within) {
      const std::string path = join(folder.folder, name);
      return is_file(path) && contains(Content::of_file(path).read(0, within), text);
    };
    // Such a project runs kyua from a rule of its own.
    if (folder.beside("Kyuafile") && !holds("Makefile", "\nTESTS =", 16 * mebibyte) &&
        !holds("Makefile", "\nSUBDIRS =", 16 * mebibyte))
      return Role::none;
    for (const char* name : {"config.status", "config.log"}) {
      if (folder.beside(name))
        return holds(name, "AUTOMAKE", 16 * mebibyte) ? Role::top : Role::none;
    }
    return folder.beside("Makefile") && holds("Makefile", "generated by automake", 200)
               ? Role::part
               : Role::none;
  }

  std::string_view configure_hint(const FoundFile& folder) const override {
    if (!folder.beside("Makefile.am")) return "";
    return folder.beside("configure") ? "./configure" : "autoreconf -i && ./configure";
  }

  std::unique_ptr<BuildFolder> open(const std::string& folder, const std::string& /*flavour*/,
                                    const Warn& warn) const override {
    return std::make_unique<AutomakeFolder>(folder, warn);
  }

  Verdict run(const Test& test, const Attempt& attempt) const override {
    return run_automake_entry(test, attempt);
  }

  std::optional<CaseProgram> program_of(const Test& test, const Attempt& attempt) const override {
    return automake_program(test, attempt);
  }

  std::string why_only_once(const Test& test) const override {
    const auto recipe = recipe_of<AutomakeRecipe>(test);
    return recipe.keeps_log || recipe.harness == Harness::own_rule ? "that would overwrite its log"
                                                                   : "";
  }

  std::optional<Command> by_hand(const Test& test, const Attempt& attempt) const override {
    return automake_by_hand(test, attempt);
  }

  std::string describe(const Test& test) const override { return describe_automake_entry(test); }
};

}  // namespace
}  // namespace assay::automake

namespace assay {

const Format& automake_format() {
  static const automake::AutomakeFormat instance;
  return instance;
}

}  // namespace assay
