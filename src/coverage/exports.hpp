// The lists of what a module exports.
#pragma once

#include <vector>

#include "coverage/api.hpp"

namespace assay::coverage {

// `file` is the name for messages, and names the module unless the text does. Each throws Error
// with the line that it cannot read.
std::vector<Export> parse_spec(std::string_view text, const std::string& file);
std::vector<Export> parse_def(std::string_view text, const std::string& file);
std::vector<Export> parse_plain_list(std::string_view text, const std::string& file);

// The defined dynamic symbols of a shared library.
std::vector<Export> read_elf_exports(const std::string& file);

// FILE, or MODULE=FILE to give the module another name.
std::vector<Export> read_exports(const std::string& argument);

}  // namespace assay::coverage
