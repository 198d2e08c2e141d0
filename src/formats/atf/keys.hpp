// The settings of Kyua's tests.
#pragma once

#include "settings/core_keys.hpp"

namespace assay::atf {

NamedTexts read_kyua_variable(const TomlValue& member);
NamedTexts parse_kyua_variable(const std::string& word);
std::string parse_kyua_config(const std::string& word);

struct AtfKeys : KeyTable {
  Key<NamedTexts> variables{
      *this,
      {.name = "kyua-variables",
       .read = read_kyua_variable,
       .by_member = true,
       .flag = {"--kyua-var", "KEY=VALUE", "A configuration variable, as for kyua -v",
                KeyFlag::Takes::each},
       .parse = parse_kyua_variable}};
  Key<std::string> config{*this,
                          {.name = "kyua-config",
                           .read = read_string,
                           .scope = Scope::suite,
                           .flag = {"--kyua-config", "FILE", "The kyua.conf to read, or none"},
                           .parse = parse_kyua_config}};
  Key<std::string> build_root{
      *this,
      {.name = "kyua-build-root",
       .read = read_string,
       .scope = Scope::suite,
       .flag = {"--kyua-build-root", "DIR", "Where a Kyuafile's programs are, if not beside it"},
       .parse = parse_folder}};
};

extern const AtfKeys atf_keys;

}  // namespace assay::atf
