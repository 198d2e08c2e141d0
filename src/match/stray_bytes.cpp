#include "match/stray_bytes.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace assay {
namespace {

// U+10FF80 to U+10FFFF. The last two bytes hold the low 7 bits of the stray byte.
bool starts_with_wrapper(std::string_view text) {
  return text.size() >= 4 && (text.starts_with("\xF4\x8F\xBE") || text.starts_with("\xF4\x8F\xBF"));
}

// Of the character outside ASCII that starts the text; 0 if there is none. A wrapper in the text
// counts as stray bytes, or else it would not come back as it was.
std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<std::uint8_t>(text[0]);
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length || starts_with_wrapper(text) ||
      !std::ranges::all_of(text.substr(1, length - 1), is_utf8_continuation)) {
    return 0;
  }
  // Overlong forms, surrogates and what lies above U+10FFFF are not UTF-8.
  const int second = static_cast<std::uint8_t>(text[1]);
  const int least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  const int most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  return second >= least && second <= most ? length : 0;
}

std::size_t first_stray_byte(std::string_view text) {
  std::size_t at = 0;
  while (at < text.size()) {
    const std::size_t length = (text[at] & 0x80) == 0 ? 1 : character_length(text.substr(at));
    if (length == 0) break;
    at += length;
  }
  return at;
}

}  // namespace

std::string_view wrap_stray_bytes(std::string_view text, std::string& storage) {
  std::size_t at = first_stray_byte(text);
  if (at == text.size()) return text;
  storage.clear();
  for (; at < text.size(); at = first_stray_byte(text)) {
    storage += text.substr(0, at);
    storage += (text[at] & 0x40) == 0 ? "\xF4\x8F\xBE" : "\xF4\x8F\xBF";
    storage += static_cast<char>(text[at] & 0xBF);
    text.remove_prefix(at + 1);
  }
  return storage += text;
}

std::string unwrap_stray_bytes(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const bool is_wrapped = starts_with_wrapper(text);
    result += is_wrapped ? static_cast<char>(text[3] | (text[2] & 1) << 6) : text[0];
    text.remove_prefix(is_wrapped ? 4 : 1);
  }
  return result;
}

}  // namespace assay
