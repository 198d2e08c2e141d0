// Turns any bytes into valid UTF-8 and back, with nothing lost. Each stray byte, which is one that
// is not part of a character, becomes a private-use character from U+10FF80 on.
#pragma once

#include <string>
#include <string_view>

namespace assay {

// Returns `text` itself, and leaves `storage` alone, if there is nothing to change.
std::string_view wrap_stray_bytes(std::string_view text, std::string& storage);

std::string unwrap_stray_bytes(std::string_view text);

}  // namespace assay
