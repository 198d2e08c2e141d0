// Catch2's test specs: the words that select cases.
#pragma once

#include "cases/framework.hpp"

namespace assay::catch2 {

// Takes the specs out of a program's arguments, with any file of them, and returns those.
Texts take_specs(Texts& arguments);

// Takes out these options, each of which has a value. Returns whether there was one.
bool drop_options(Texts& arguments, std::initializer_list<std::string_view> names);

// The parts between their commas. None if they come in a file.
Texts alternatives_in(const Texts& specs);

// The name, if the spec is nothing but one.
std::optional<std::string> name_in(std::string_view spec);

// A line for the file that `-f` reads.
std::string spec_for(std::string_view name);

// A spec ignores letter case, and has no way to quote a `*` at either end. Where that makes it
// select other cases too, `singling` gets a better spec, and any further arguments.
void single_out(std::vector<ListedCase>& cases, bool has_shards);

}  // namespace assay::catch2
