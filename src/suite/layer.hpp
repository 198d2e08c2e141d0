// Some keys with their values, to be laid over weaker settings.
#pragma once

#include "model/settings.hpp"

namespace assay {

using Setter = std::function<void(Settings&)>;

struct Setting {
  std::string key;
  Origin origin;
  Setter set;
};

using Layer = std::vector<Setting>;

inline void lay(const Setting& setting, Settings& settings) {
  setting.set(settings);
  settings.origins[setting.key] = setting.origin;
}

}  // namespace assay
