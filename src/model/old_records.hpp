// Reads the older forms of a stored test: its id as text, and its settings as nested fields.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "model/test.hpp"

namespace assay {

// Completes a test that was read from `record`. It leaves one of today's form alone.
void upgrade_test(const nlohmann::json& record, Test& test);

}  // namespace assay
