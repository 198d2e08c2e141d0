// The settings of DDTT scripts.
#pragma once

#include "formats/ddtt/protocol/request.hpp"
#include "model/placeholders.hpp"
#include "settings/core_keys.hpp"
#include "sys/path.hpp"

namespace assay::ddtt {

NamedTexts read_answer(const TomlValue& member);
NamedTexts parse_answer(const std::string& word);

// The folders are templates.
struct DdttKeys : KeyTable {
  Key<Texts> lib_path{
      *this,
      {.name = "lib-path",
       .read = read_list<read_template>,
       .flag = {"--lib-path", "DIR", "Look here for DDTT libraries, grammars and imports",
                KeyFlag::Takes::each},
       .parse = [](const std::string& word) { return Texts{as_template(parse_folder(word))}; },
       .combine =
           [](const Texts& flagged, Texts& weaker) {
             weaker.insert(weaker.begin(), flagged.begin(), flagged.end());
           }}};
  Key<std::string> log_dir{
      *this,
      {.name = "log-dir",
       .read = read_template,
       .flag = {"--log-dir", "DIR", "Put DDTT logs here (default: in the run's folder)"},
       .parse = [](const std::string& word) { return as_template(absolute_path(word)); }}};
  Key<NamedTexts> answers{
      *this,
      {.name = "set",
       .read = read_answer,
       .by_member = true,
       .flag = {"--set", "KEY=VALUE", "Answer a DDTT script's RESPONSE for this keyword",
                KeyFlag::Takes::each},
       .parse = parse_answer}};
  // Real paths and URLs. No file can name them, so that no checkout can destroy a disk.
  Key<Texts> writable{*this,
                      {.name = "allow-write",
                       .flag = {"--allow-write", "DEVICE",
                                "Let DDTT scripts write to this device, which may destroy its data",
                                KeyFlag::Takes::each},
                       .parse = as_list<device_identity>}};
  Key<bool> log_passes{
      *this,
      {.name = "log-passes",
       .read = read_boolean,
       .fallback = true,
       .flag = {"--no-log-passes", "", "Leave the calls that pass out of DDTT logs",
                KeyFlag::Takes::nothing},
       .parse = switch_off}};
};

extern const DdttKeys ddtt_keys;

}  // namespace assay::ddtt
