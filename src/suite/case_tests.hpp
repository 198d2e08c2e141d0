// Asks the selected programs for their cases, all at once, and puts those in their places.
#pragma once

#include "suite/build_tests.hpp"
#include "suite/path_argument.hpp"

namespace assay {

// It looks at the candidates that are `wanted`, which runs parallel to all of
// them. A program that cannot be listed stays one test, which fails. Throws Interrupted.
void add_cases(const Project& project, const Selection& selection,
               std::span<const PathArgument> arguments, BuildFolders& folders,
               const std::vector<bool>& wanted, std::vector<Candidate>& files);

}  // namespace assay
