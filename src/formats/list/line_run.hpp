// Runs one line of a list in a private view of its input folder, and judges it.
#pragma once

#include "formats/launch.hpp"

namespace assay::list {

// `input/` beside the list, else the list's own folder.
std::string default_input_folder(std::string_view list_folder);

Command line_command(const Test& test, const Attempt& attempt);
Expectation line_expectation(const Test& test, const std::string& output);
std::vector<std::string> line_inputs(const Test& test);
bool line_reads(const Test& test, const std::string& path);
Verdict run_line(const Test& test, const Attempt& attempt);

}  // namespace assay::list
