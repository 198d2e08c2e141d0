// Runs one of Kyua's Lua files, with the libraries that Kyua gives it.
#pragma once

#include "model/settings.hpp"

namespace assay::atf {

// `prelude` defines what the file may call. It gets the file's compiled code, its path, and a table
// of functions: exists(PATH), files(FOLDER) and check(PROPERTY, VALUE). It returns a list of tables
// of strings. Throws Error, also if the file takes too much time or memory.
std::vector<NamedTexts> run_lua_file(std::string_view prelude, const std::string& path);

}  // namespace assay::atf
