// What a test's settings and its own text say about the files that it uses.
#pragma once

#include <initializer_list>

#include "model/test.hpp"

namespace assay {

// The absolute paths, which need not exist, that its command, `env` and `stdin` name. The test's
// own file is among them, unless a command of the settings runs without it.
std::vector<std::string> named_inputs(const Test& test);

// Whether one of the words stands in the arguments, or as far as it reaches in the test's file.
enum class Reach { arguments, scripts, programs_too };
bool mentions(const Test& test, std::span<const std::string> arguments,
              std::initializer_list<std::string_view> words, Reach reach);

}  // namespace assay
