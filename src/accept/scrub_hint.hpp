// Suggests a `scrub` rule for output that changes from run to run.
#pragma once

#include "model/settings.hpp"

namespace assay {

// Rules under which two versions of a line are equal; none if no simple ones do that.
std::vector<ScrubRule> suggest_scrub(std::string_view first, std::string_view second);

// The line for assay.toml.
std::string scrub_setting(std::span<const ScrubRule> rules);

}  // namespace assay
