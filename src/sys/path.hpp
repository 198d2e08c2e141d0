// Paths as plain strings: std::filesystem::path is too slow and too large to keep one per test.
#pragma once

#include <string>
#include <string_view>

namespace assay {

// The folder in which assay was started.
const std::string& start_folder();

// For a worker, before it runs tests: makes the coordinator's folder that one. False if it cannot.
bool start_in(const std::string& folder);

// `name` alone if it is absolute.
std::string join(std::string_view folder, std::string_view name);

std::string_view file_name(std::string_view path);
std::string_view stem_of(std::string_view path);       // the file name without its last extension
std::string_view extension_of(std::string_view path);  // with its dot; may be empty
std::string_view folder_of(std::string_view path);

// Absolute, without `.` or `..`. Links are resolved only where a `..` makes that necessary.
std::string absolute_path(std::string_view path, std::string_view base = start_folder());

// With every link resolved, as far as the path exists.
std::string real_path(const std::string& path);

// The same, but a link at its end is not followed.
std::string real_place(const std::string& path);

// These take absolute paths. A folder is within itself.
bool is_within(std::string_view path, std::string_view folder);
std::string relative_path(std::string_view path, std::string_view base);

// Relative if it lies below the folder in which assay was started.
std::string shown_path(std::string_view path);

// It came with the system, and was not built here.
bool is_system_file(const std::string& path);

// The file that starts this program.
const std::string& own_program();

// If this program runs from the relocatable archive, the folder of the libraries that the archive
// carries. Else empty.
const std::string& archive_runtime();

// The `include` folder that is installed with this program.
const std::string& include_folder();

// That of the device grammars, with their stubs and scripts.
const std::string& device_folder();

}  // namespace assay
