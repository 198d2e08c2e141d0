// What the page's search finds in a test's details.
#pragma once

#include "model/verdict.hpp"

namespace assay::html {

// The words of its notes, failed checks, changed lines, stacks and first errors, each once.
std::string searched_words(const Verdict& verdict);

}  // namespace assay::html
