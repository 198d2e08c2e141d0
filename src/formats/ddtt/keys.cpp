#include "formats/ddtt/keys.hpp"

#include "formats/ddtt/language/words.hpp"
#include "settings/toml_value.hpp"

namespace assay::ddtt {

const DdttKeys ddtt_keys;

NamedTexts read_answer(const TomlValue& member) { return {{lower(member.key()), member.string()}}; }

NamedTexts parse_answer(const std::string& word) {
  const std::string key = word.substr(0, word.find('='));
  if (key == word || !is_name(key)) throw Error("expected KEY=VALUE");
  return {{lower(key), word.substr(key.size() + 1)}};
}

}  // namespace assay::ddtt
