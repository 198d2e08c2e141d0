#include "formats/atf/kyuafile.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/atf/lua_file.hpp"
#include "formats/atf/metadata.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::atf {
namespace {

constexpr std::string_view kyuafile_prelude =
#include "formats/atf/kyuafile.lua.inc"
    ;
constexpr std::string_view config_prelude =
#include "formats/atf/kyua_conf.lua.inc"
    ;

constexpr std::size_t most_kyuafiles = 100'000;

AtfRecipe recipe_from(NamedTexts row, const std::string& folder, const NamedTexts& config) {
  const std::string& interface = row.at(" interface");
  AtfRecipe recipe{.interface = interface == "atf"   ? Interface::atf
                                : interface == "tap" ? Interface::tap
                                                     : Interface::plain,
                   .program = absolute_path(row.at(" name"), folder),
                   .suite = row.at(" suite")};
  if (recipe.interface != Interface::atf) recipe.case_name = "main";
  std::erase_if(row, [](const auto& field) {
    return field.first.starts_with(' ') || field.first == "description";
  });
  recipe.properties = std::move(row);
  for (const auto& [name, value] : config) {
    if (!name.starts_with("test_suites.") ||
        name.starts_with(fmt::format("test_suites.{}.", recipe.suite)))
      recipe.config[name] = value;
  }
  return recipe;
}

// In the Kyuafile beside it.
std::optional<NamedTexts> declaration_of(const std::string& program) {
  const std::string file = join(folder_of(program), kyuafile_name);
  for (NamedTexts& row :
       is_file(file) ? run_lua_file(kyuafile_prelude, file) : std::vector<NamedTexts>()) {
    if (row[" name"] == file_name(program)) return std::move(row);
  }
  return std::nullopt;
}

class TreeReader {
 public:
  TreeReader(const std::string& folder, const std::string& build_root, const NamedTexts& config)
      : folder_(folder), build_root_(build_root), config_(config) {}

  std::vector<BuildEntry> entries() && {
    read(join(folder_, kyuafile_name));
    return std::move(entries_);
  }

 private:
  void read(const std::string& file) try {
    if (std::ranges::count(open_, real_path(file)) != 0)
      throw Error({.file = shown_path(file), .message = "it includes itself"});
    if (++count_ > most_kyuafiles)
      throw Error(fmt::format("more than {} Kyuafiles are included", most_kyuafiles));
    const std::vector<NamedTexts> rows = run_lua_file(kyuafile_prelude, file);
    const std::string below = relative_path(folder_of(file), folder_);
    open_.push_back(real_path(file));
    for (const NamedTexts& row : rows) {
      if (const auto included = row.find(" include"); included == row.end()) {
        const std::string path =
            relative_path(absolute_path(row.at(" name"), folder_of(file)), folder_);
        entries_.push_back(
            entry_of(path, recipe_from(row, absolute_path(below, build_root_), config_)));
      } else if (count_ <= most_kyuafiles) {
        read(absolute_path(included->second, folder_of(file)));
      }
    }
    open_.pop_back();
  } catch (const Error& error) {
    entries_.push_back(entry_of(relative_path(file, folder_), {.problem = error.diagnostic()}));
    entries_.back().stands_for_unknown = true;
  }

  const std::string& folder_;
  const std::string& build_root_;
  const NamedTexts& config_;
  Texts open_;
  std::size_t count_ = 0;
  std::vector<BuildEntry> entries_;
};

}  // namespace

// As to kyua, its program and the folders above that select it too.
BuildEntry entry_of(const std::string& path, const AtfRecipe& recipe) {
  BuildEntry entry{
      .name = path + (recipe.case_name.empty() || path.empty() ? "" : ":") + recipe.case_name,
      .short_name = path,
      .program = path.empty() ? "." : path,
      .recipe = packed(recipe)};
  for (std::string_view above = path; contains(above, '/');)
    entry.short_name.append("\n") += above = above.substr(0, above.rfind('/'));
  entry.ties.alone = property_of(recipe.properties, "is_exclusive") == "true";
  return entry;
}

std::vector<BuildEntry> entries_of_folder(const std::string& folder, const std::string& build_root,
                                          const NamedTexts& config) {
  return TreeReader(folder, build_root, config).entries();
}

bool is_in_kyuafile(const std::string& program) try {
  return declaration_of(program).has_value();
} catch (const Error&) {
  return false;
}

BuildEntry entry_of_program(const std::string& program, const std::string& build_root,
                            const NamedTexts& config) try {
  const NamedTexts plain{
      {" interface", "atf"}, {" name", std::string(file_name(program))}, {" suite", ""}};
  return entry_of("", recipe_from(declaration_of(program).value_or(plain), build_root, config));
} catch (const Error& error) {
  return {.recipe = packed(AtfRecipe{.problem = error.diagnostic()}), .stands_for_unknown = true};
}

NamedTexts read_config(const std::string& file) {
  const Texts usual{join(env_value("HOME").value_or("/"), ".kyua/kyua.conf"),
                    join(env_value("KYUA_CONFDIR").value_or("/etc/kyua"), "kyua.conf")};
  const auto found = std::ranges::find_if(usual, is_file);
  if (file == "none" || (file.empty() && found == usual.end())) return {};
  return run_lua_file(config_prelude, file.empty() ? *found : file).at(0);
}

}  // namespace assay::atf
