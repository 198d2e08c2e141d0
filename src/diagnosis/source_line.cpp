#include "diagnosis/source_line.hpp"

#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::size_t longest_source_line = 2000;

// The compiler's folder is unknown, but mostly lies above the program.
std::string source_file(const std::string& file, const Texts& places) {
  if (file.starts_with('/')) return is_file(file) ? absolute_path(file) : "";
  for (const std::string& place : places) {
    for (std::string folder = place;; folder = std::string(folder_of(folder))) {
      if (std::string path = absolute_path(file, folder); is_file(path)) return path;
      if (folder == "/" || folder.empty()) break;
    }
  }
  return {};
}

}  // namespace

Diagnostic source_line(const std::string& file, std::size_t line, const Texts& places) {
  const std::string path = source_file(file, places);
  Diagnostic source{.file = path.empty() ? file : shown_path(path), .line = line};
  const std::string text = text_if_readable(path);
  if (const auto lines = split_lines(text, line); line != 0 && lines.size() == line)
    source.source = clip(chomp(lines.back()), longest_source_line);
  return source;
}

}  // namespace assay
