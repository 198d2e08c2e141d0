#include "formats/atf/keys.hpp"

#include "settings/toml_value.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::atf {

const AtfKeys atf_keys;

NamedTexts read_kyua_variable(const TomlValue& member) {
  return {{std::string(member.key()), member.string()}};
}

NamedTexts parse_kyua_variable(const std::string& word) {
  const std::size_t sign = word.find('=');
  if (sign == 0 || sign == std::string::npos) throw Error("expected KEY=VALUE");
  return {{word.substr(0, sign), word.substr(sign + 1)}};
}

std::string parse_kyua_config(const std::string& word) {
  if (word != "none" && !is_file(word)) throw Error("no such file");
  return word == "none" ? word : absolute_path(word);
}

}  // namespace assay::atf
