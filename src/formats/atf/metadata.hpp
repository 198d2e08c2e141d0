// What a Kyuafile says of a program, and an ATF program of its cases, by the Kyuafile's names.
#pragma once

#include "model/settings.hpp"

namespace assay::atf {

// Empty unless the property is unknown, or cannot have that value.
std::string property_problem(std::string_view name, std::string_view value);

// Its default if it is not there.
std::string_view property_of(const NamedTexts& properties, const std::string& name);

// As in "2G". Nothing if it is no size.
std::optional<double> bytes_in(std::string_view text);

struct AtfCase {
  std::string name;
  NamedTexts properties;  // those that do not have their default
};

// Reads what `PROGRAM -l` prints. Throws Error.
std::vector<AtfCase> read_case_list(std::string_view text);

}  // namespace assay::atf
