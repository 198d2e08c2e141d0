#include "model/diagnostic.hpp"

#include <fmt/format.h>

#include "model/text.hpp"

namespace assay {

std::string to_string(const Diagnostic& diagnostic) {
  if (diagnostic.file.empty()) return diagnostic.message;
  std::string place = diagnostic.file;
  if (diagnostic.line != 0) place += fmt::format(":{}", diagnostic.line);
  if (diagnostic.column != 0) place += fmt::format(":{}", diagnostic.column);
  return fmt::format("{}: {}", place, diagnostic.message);
}

Error::Error(Diagnostic diagnostic)
    : std::runtime_error(to_string(diagnostic)), diagnostic_(std::move(diagnostic)) {}

Error::Error(std::string message) : Error(Diagnostic{.message = std::move(message)}) {}

Error::Error(std::string file, std::size_t line, std::string_view source, std::string message)
    : Error(Diagnostic{.file = std::move(file),
                       .line = line,
                       .source = clip(chomp(source), 200),
                       .message = std::move(message)}) {}

}  // namespace assay
