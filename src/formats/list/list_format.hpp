// Command lists: each line is a command, and the file that its output must match.
#pragma once

#include "formats/format.hpp"

namespace assay::list {

const Format& format();

}  // namespace assay::list
