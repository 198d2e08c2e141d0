// What tells one failure of a test from its others, in words that stay the same from run to run and
// from checkout to checkout. A baseline holds them, so they must stay the same in later releases
// too.
#pragma once

#include "model/verdict.hpp"

namespace assay {

// It stands for failed checks that were not kept, so a failure with it is like no other.
inline constexpr std::string_view unknown_trait = "too many failed checks to compare";

// For an output with this hash.
std::string output_trait(std::string_view identity);

// `name`, and a hash of a text that is too long for a baseline.
std::string hashed_trait(std::string_view name, std::string_view text);

// Without the project's root, addresses, times and the names of scratch folders.
std::string steady_text(std::string_view text, const std::string& root);

// For a failure: puts the name of its cause, and what its message and checks show, before the
// traits that its format gave. Any other verdict loses those.
void complete_traits(Verdict& verdict, const std::string& root);

}  // namespace assay
