// Tells the user's frames from those of the system, and makes a stack short enough to read.
#pragma once

#include "model/difference.hpp"
#include "model/settings.hpp"

namespace assay {

// "ns::Parser::read" for "int ns::Parser<char>::read(int) const".
std::string short_function(std::string_view name);

// The system's library, a sanitizer's, a test framework's or assay's own host.
bool is_foreign_module(std::string_view path);

// Marks and folds the foreign frames, folds recursion, and finds the source line from `places`.
void shorten(Stack& stack, const Texts& places);

// The same line, or where that is unknown, the same address.
bool is_same_place(const Frame& a, const Frame& b);

// Null if all are foreign.
const Frame* first_own_frame(const Stack& stack);

// " in parse at lexer.c:12", as far as that is known of the first frame that is not foreign.
std::string place_of(const Stack& stack);

}  // namespace assay
