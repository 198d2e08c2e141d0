// Some keys with their values, to be laid over weaker settings.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/settings.hpp"

namespace assay {

struct Setting {
  std::string key;  // for one member of a table, KEY.MEMBER
  Origin origin;
  std::function<void(Settings&)> set;
  std::string flag_words;  // that would give it again, quoted for a shell; empty if no flag gave it
};
using Layer = std::vector<Setting>;

inline void lay(const Setting& setting, Settings& settings) {
  setting.set(settings);
  settings.origins[setting.key] = setting.origin;
}

inline void lay(const Layer& layer, Settings& settings) {
  for (const Setting& setting : layer) lay(setting, settings);
}

}  // namespace assay
