// The keys that set how a test runs, which a suite, an override and a variant all take.
#pragma once

#include "suite/project.hpp"
#include "suite/toml_value.hpp"

namespace assay {

std::vector<std::string_view> setting_keys();

// Checks the value of one of those keys, and adds it to the layer.
void read_setting(const TomlValue& value, Layer& layer);

}  // namespace assay
