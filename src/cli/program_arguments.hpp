// The words after `--`, which are for the programs that are tested.
#pragma once

#include <CLI/CLI.hpp>

#include "model/settings.hpp"

namespace assay {

// Turns each into a flag `--arg`. Where no path comes before `--`, the first words after it stay
// paths for as long as they name tests. It also gives a bare `--batch` its number. `arguments`
// start with the name of `command`.
void spell_out_case_flags(const CLI::App& command, Texts& arguments);

// Whether `run` would take the word for tests.
bool names_path(const std::string& word);

}  // namespace assay
