// The one list of formats.
#pragma once

#include "formats/format.hpp"

namespace assay {

std::span<const Format* const> all_formats();

// The core's, and those of every format.
std::span<const AnyKey* const> all_keys();
// The names of those that assay.toml takes.
std::vector<std::string_view> setting_keys();
// Checks the value of one of those, and adds it to the layer.
void read_setting(const TomlValue& value, Scope scope, Layer& layer);

// Why `name` cannot be a variant, which becomes part of file names; empty if it can.
std::string variant_name_problem(std::string_view name);

// Throws Error, naming the formats that there are.
const Format& format_named(std::string_view name);

// Null if the file is no test.
const Format* format_claiming(const FoundFile& file);

// That of the file, unless another recognises what it holds. `head` is its start.
const Format& format_by_content(const Test& file, std::string_view head, const Warn& warn);
// What a search takes for tests, in words.
std::string files_looked_for();

// The name of the test that the file serves as a reference or the like; empty if it is none.
std::string_view owner_of(const FoundFile& file, std::span<const std::string> variants = {});

// A folder that holds a file of this name is one test.
bool marks_test_folder(std::string_view name);

std::span<const Framework* const> all_frameworks();

// For a suite's file that no format claims.

const Format& default_format();

// Null unless it is some BuildFormat's top_file().
const Format* format_of_top_file(std::string_view name);
inline bool is_top_file(std::string_view name) { return format_of_top_file(name) != nullptr; }

}  // namespace assay
