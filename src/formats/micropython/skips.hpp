// Which tests a build of MicroPython cannot run, by what the scripts of feature_check/ print there.
#pragma once

#include <functional>
#include <optional>

#include "formats/micropython/tree.hpp"

namespace assay::micropython {

// What feature_check/NAME.py prints, with "CRASH" at the end if it fails. Nothing if the tree has
// no such script.
using Probe = std::function<std::optional<std::string>(std::string_view name)>;

// Why run-tests.py would skip the test; empty if it would not. Only the probes that concern the
// test are asked. Throws Error if the build cannot even say what it is.
std::string reason_to_skip(const TreePlace& place, const Probe& probe, bool on_board);

}  // namespace assay::micropython
