// The {name} placeholders of settings. `{{name}}` is the text `{name}`, and `${name}` is the
// shell's.
#pragma once

#include <array>

#include "model/text.hpp"

namespace assay {

inline constexpr std::array<std::string_view, 8> placeholder_names = {
    "name", "stem", "test", "dir", "root", "tmp", "suite_tmp", "variant"};

using PlaceholderValue = std::function<std::string(std::string_view name)>;

// "./x" for "x": a bare file name in the program's place would be looked up on PATH.
std::string as_program(std::string path);

// A template that expands to just this text.
std::string as_template(std::string_view text);

std::string expand(std::string_view text, const PlaceholderValue& value);

// The same for a command, as words or as a script. The test is made as_program() where it starts a
// command. In a script each value is quoted to suit its place, inside or outside quotes.
std::vector<std::string> expand_argv(std::vector<std::string> argv, const PlaceholderValue& value);
std::string expand_for_shell(std::string_view script, const PlaceholderValue& value);

// What to add to this much of a script, so that the shell reads `value` as plain text.
std::string quoted_after(std::string_view script, std::string_view value);

}  // namespace assay
