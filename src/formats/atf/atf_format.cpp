// The tests of a Kyuafile, and the cases of an ATF program.
#include <fmt/format.h>

#include "cases/framework.hpp"
#include "formats/all_formats.hpp"
#include "formats/atf/atf_run.hpp"
#include "formats/atf/keys.hpp"
#include "formats/atf/kyuafile.hpp"
#include "formats/atf/metadata.hpp"
#include "formats/launch.hpp"
#include "formats/script.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::atf {
namespace {

class KyuaFolder final : public BuildFolder {
 public:
  KyuaFolder(const std::string& place, const std::string& config_file,
             const std::string& build_root)
      : BuildFolder(place),
        build_root_(!build_root.empty() ? build_root
                    : is_file(place)    ? std::string(folder_of(place))
                                        : place) {
    const NamedTexts config = read_config(config_file);
    entries = is_file(place) ? std::vector{entry_of_program(place, build_root_, config)}
                             : entries_of_folder(place, build_root_, config);
  }

  // Kyua knows nothing of building.
  bool can_build() const override {
    const auto is_there = [&](const char* name) { return is_file(join(build_root_, name)); };
    return std::ranges::any_of(std::array{"Makefile", "makefile", "GNUmakefile"}, is_there);
  }

  std::vector<Command> build_commands(std::span<const Test> /*tests*/,
                                      std::size_t jobs) const override {
    if (!can_build()) return {};
    Command make{{"make", "-C", build_root_}};
    if (jobs != 0) make.argv.push_back(fmt::format("-j{}", jobs));
    const std::string rules = text_or_nothing(join(build_root_, "Makefile"));
    if (!contains(rules, "\ncheck_PROGRAMS =") && !contains(rules, "\ncheck_SCRIPTS ="))
      return {make};
    // Automake leaves these to `make check`, which would also run the tests.
    const std::string rule = "assay-programs: ; $(MAKE) all $(check_PROGRAMS) $(check_SCRIPTS)";
    return {make, with_arguments(make, {"--eval", rule, "assay-programs"})};
  }

 private:
  std::string build_root_;
};

class AtfFormat final : public BuildFormat {
 public:
  AtfFormat()
      : BuildFormat({.name = "atf",
                     .keys = &atf_keys,
                     .optional_keys = {&core_keys.arguments},
                     .takes_bare_programs = true,
                     .has_unknown_sources = true,
                     .travels = FormatFacts::Travels::anywhere}) {}

  Role role_of(const FoundFile& folder) const override {
    return folder.beside(kyuafile_name) ? Role::top : Role::none;
  }
  std::string_view top_file() const override { return kyuafile_name; }
  Files files() const override { return Files::are_opened; }
  bool takes_arguments() const override { return true; }

  bool recognises(const Test& file, std::string_view head, const Warn& /*warn*/) const override {
    const ScriptHead script = parse_script_head(head);
    const bool is_script = file_name(script.interpreter) == "atf-sh" || script.argument == "atf-sh";
    if (ends_with_nocase(file.path, ".test")) return false;
    return (is_script || is_in_kyuafile(file.path) ||
            holds_mark(file.path, {"niam_pt_fta", "pt_nur6stset5fta3NZ_", ")1(auyk fo edistuo"}));
  }

  std::string flavour_of(const Test& test) const override {
    const auto path_in = [&](const std::string& text) {
      return text.empty() || text == "none" ? text : absolute_path(text, test.settings->root);
    };
    return path_in(atf_keys.config.of(test)) + '\0' + path_in(atf_keys.build_root.of(test));
  }

  std::unique_ptr<BuildFolder> open(const std::string& folder, const std::string& flavour,
                                    const Warn& /*warn*/) const override {
    const std::size_t gap = flavour.find('\0');
    return std::make_unique<KyuaFolder>(folder, flavour.substr(0, gap), flavour.substr(gap + 1));
  }

  bool holds_cases(const Test& entry) const override {
    const auto recipe = recipe_of<AtfRecipe>(entry);
    return !recipe.problem && recipe.case_name.empty();
  }

  std::vector<BuildEntry> cases_of(const Test& entry, const Lister& lister) const override {
    const auto recipe = recipe_of<AtfRecipe>(entry);
    if (!exists(recipe.program)) {
      throw Error(fmt::format("{} does not exist; if it is not built, add --build",
                              shown_path(recipe.program)));
    }
    const Command command =
        with_arguments(atf_command(entry, {}, recipe, std::string(Lister::folder)), {"-l"});
    const std::string list = lister.ask(entry, recipe.program, command, [](ListingReply& reply) {
      if (reply.ending.code != 0) reply.refuse(ending_text(reply.ending));
      if (!reply.err.empty()) reply.refuse("wrote to standard error");
      return std::move(reply.out);
    });
    std::vector<BuildEntry> entries;
    for (AtfCase& listed : read_case_list(list)) {
      AtfRecipe own = recipe;
      own.case_name = listed.name;
      listed.properties.merge(own.properties);
      own.properties = std::move(listed.properties);
      entries.push_back(entry_of(entry.entry->name, own));
    }
    return entries;
  }

  Verdict run(const Test& test, const Attempt& attempt) const override {
    return run_atf_entry(test, attempt);
  }

  std::optional<Command> by_hand(const Test& test, const Attempt& attempt) const override {
    const auto recipe = recipe_of<AtfRecipe>(test);
    if (recipe.problem) throw Error(*recipe.problem);
    const Command command =
        atf_command(test, attempt, recipe,
                    attempt.stem.empty() ? start_folder() : expand_text("{tmp}", test, attempt));
    return recipe.interface == Interface::atf ? with_arguments(command, {recipe.case_name})
                                              : command;
  }
};

}  // namespace
}  // namespace assay::atf

const assay::Format& assay::atf_format() {
  static const atf::AtfFormat instance;
  return instance;
}
