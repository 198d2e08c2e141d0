// The keys that set how a test runs, which a suite, an override and a variant all take.
#pragma once

#include "suite/project.hpp"
#include "suite/toml_value.hpp"

namespace assay {

std::vector<std::string_view> setting_keys();

// How much a place can set. Each can set all that the ones before it can.
enum class Scope { one_test, some_tests, suite };

// Checks the value of one of those keys, and adds it to the layer.
void read_setting(const TomlValue& value, Scope scope, Layer& layer);

}  // namespace assay
