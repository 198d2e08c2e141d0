// Reads a Kyuafile, with those that it includes, and Kyua's configuration.
#pragma once

#include "formats/atf/atf_recipe.hpp"

namespace assay::atf {

inline constexpr std::string_view kyuafile_name = "Kyuafile";

// `path` is the program's, from the top folder.
BuildEntry entry_of(const std::string& path, const AtfRecipe& recipe);

// An entry for each program, and one that fails for each Kyuafile that cannot be read. The
// programs lie below `build_root` as their Kyuafiles do below `folder`.
std::vector<BuildEntry> entries_of_folder(const std::string& folder, const std::string& build_root,
                                          const NamedTexts& config);

// These go by the Kyuafile beside the program. The entry is that of an ATF program if there is
// none.
bool is_in_kyuafile(const std::string& program);
BuildEntry entry_of_program(const std::string& program, const std::string& build_root,
                            const NamedTexts& config);

// `file` is "none", or empty for the one that kyua would read. Throws Error.
NamedTexts read_config(const std::string& file);

}  // namespace assay::atf
