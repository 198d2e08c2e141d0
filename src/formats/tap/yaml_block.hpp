// Whether a diagnostic block of a version 13 stream is well-formed. `prove` fails the test if not.
#pragma once

#include <string_view>

namespace assay::tap {

// `block` runs from its `---` line to just before its `...` line, without their indentation. It
// may be YAML, or the "YAMLish" that prove reads, which also allows `message: got: 1` and the like.
bool is_readable_block(std::string_view block);

}  // namespace assay::tap
