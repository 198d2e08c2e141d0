#include "settings/toml_text.hpp"

#include <toml++/toml.h>

#include <sstream>

#include "model/text.hpp"

namespace assay {

std::string toml_string(std::string_view text) {
  auto flags = toml::format_flags::allow_unicode_strings;
  if (contains(text, '\\')) flags |= toml::format_flags::allow_literal_strings;
  const toml::value value{std::string(text)};
  std::ostringstream quoted;
  quoted << toml::toml_formatter(value, flags);
  return std::move(quoted).str();
}

}  // namespace assay
