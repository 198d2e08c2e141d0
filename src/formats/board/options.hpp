// The options of a suite's or a case's JSON, which become the test's settings.
#pragma once

#include "formats/board/json_value.hpp"
#include "model/settings.hpp"

namespace assay::board {

enum class OptionsOf { suite, test_case };

// False if the member is no option.
bool read_option(const JsonValue& member, OptionsOf owner, Settings& settings);

// Warns of a member that is no option, and none of `other_keys`.
void warn_of_option(const JsonValue& member, OptionsOf owner,
                    std::vector<std::string_view> other_keys, const Warn& warn);

}  // namespace assay::board
