// The settings of command lists.
#pragma once

#include "model/placeholders.hpp"
#include "settings/core_keys.hpp"

namespace assay::list {

// Both are templates.
struct ListKeys : KeyTable {
  Key<std::string> bin{
      *this,
      {.name = "bin",
       .read = read_template,
       .flag = {"--bin", "DIR", "The folder that holds the programs of command lists"},
       .parse = [](const std::string& word) { return as_template(parse_search_folder(word)); }}};
  Key<std::string> coffee{
      *this,
      {.name = "coffee-dir",
       .read = read_template,
       .flag = {"--coffee-dir", "DIR", "What %CD stands for in command lists"},
       .parse = [](const std::string& word) { return as_template(parse_folder(word)); }}};
};

inline const ListKeys list_keys;

}  // namespace assay::list
