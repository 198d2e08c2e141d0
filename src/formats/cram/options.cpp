#include "formats/cram/options.hpp"

#include "formats/launch.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::cram {
namespace {

// cram takes only these two from the file. `section` is that of the lines to read.
void read_section(std::string_view text, std::string_view section, const std::string& name,
                  CramOptions& options) {
  bool inside = false;
  std::size_t number = 0;
  for (std::string_view line : split_lines(without_bom(text))) {
    ++number;
    line = trim(line);
    if (line.starts_with('[')) inside = line.starts_with(section);
    const std::size_t mark = line.find_first_of("=:");
    if (!inside || mark == std::string_view::npos) continue;
    const std::string key = lower(trim(line.substr(0, mark)));
    const std::string value(trim(line.substr(mark + 1)));
    try {
      if (key == "shell") options.shell = value;
      if (key == "indent") options.indent = parse_count(value);
    } catch (const Error& error) {
      throw Error(name, number, line, error.what());
    }
  }
}

}  // namespace

CramOptions parse_cramrc(std::string_view text, const std::string& name) {
  CramOptions options;
  if (!contains(text, "[cram]")) return options;
  for (const std::string_view section : {"[DEFAULT]", "[cram]"})
    read_section(text, section, name, options);
  return options;
}

CramOptions options_of(const Test& test, const Attempt& attempt) {
  const std::string file = join(test.settings->root, ".cramrc");
  CramOptions options =
      is_file(file) ? parse_cramrc(read_file(file), shown_path(file)) : CramOptions{};
  if (const Texts& words = cram_keys.shell.of(test); !words.empty()) {
    options.shell = expand_text(words.front(), test, attempt);

    for (const std::string& word : std::span(words).subspan(1))
      options.shell_arguments.push_back(expand_text(word, test, attempt));
  }
  if (contains(options.shell, '/'))
    options.shell = absolute_path(options.shell, test.settings->root);
  options.indent = cram_keys.indent.of(test, options.indent);
  options.preserve_env = cram_keys.preserve_env.of(test);
  return options;
}

}  // namespace assay::cram
