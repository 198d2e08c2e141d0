#include "formats/script.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "model/diagnostic.hpp"
#include "model/placeholders.hpp"
#include "sys/content.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {

std::string read_head(const std::string& path) {
  const Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  std::array<char, 8 * kibibyte> block;
  const std::string_view head(
      block.data(), std::max<ssize_t>(pread(file.get(), block.data(), block.size(), 0), 0));
  if (head.size() < block.size()) return std::string(head);
  const auto* last_end =
      static_cast<const char*>(memrchr(head.data(), '\n', head.size()));  // rfind() is slow
  return last_end != nullptr ? std::string(head.data(), last_end + 1) : "";
}

ScriptHead parse_script_head(std::string_view start) {
  ScriptHead head;
  std::string_view line = without_bom(start.substr(0, start.find('\n')));
  head.crlf = line.ends_with('\r');
  if (!consume(line, "#!")) {
    head.binary = contains(start, '\0');
    return head;
  }
  line = trim(line);
  head.interpreter = line.substr(0, line.find_first_of(" \t"));
  head.argument = trim(line.substr(head.interpreter.size()));
  return head;
}

ScriptHead read_script_head(const std::string& path) {
  const Fd file = open_to_read(path);
  std::array<char, 512> start{};
  const ssize_t got = read(file.get(), start.data(), start.size());
  if (got < 0) throw_errno("read", shown_path(path));
  return parse_script_head({start.data(), static_cast<std::size_t>(got)});
}

std::vector<std::string> command_for(const ScriptHead& head, const std::string& path) {
  if (head.interpreter.empty()) return {as_program(path)};
  if (head.argument.empty()) return {head.interpreter, path};
  return {head.interpreter, head.argument, path};
}

std::string script_warning(const std::string& path) try {
  const ScriptHead head = read_script_head(path);
  const bool shell = head.interpreter.ends_with("sh") || head.argument.ends_with("sh");
  if (shell && head.crlf) return "the script has CRLF line ends, which a shell takes as text";
  if (shell && Content::of_file(path).read(0, byte_order_mark.size()) == byte_order_mark) {
    return "the script starts with a byte-order mark, which a shell takes as a command";
  }
  return {};
} catch (const Error&) {
  return {};  // the test removed itself
}

}  // namespace assay
