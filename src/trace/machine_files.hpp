// Which devices, and which files of /proc and /sys, a test can open and still be followed.
#pragma once

#include <sys/types.h>

#include <string>

#include "trace/file_states.hpp"

namespace assay {

// Each returns the doubt that opening it raises, or an empty text.

// /proc/self stands for any of the traced processes.
std::string doubt_about_kernel_file(std::string_view path, bool writes);
std::string doubt_about_device(std::string_view path, const FileStatus& status);

// It tells a process whether it is under a filter.
bool reveals_tracing(std::string_view path);

bool is_terminal_maker(const FileStatus& status);
bool is_pseudo_terminal(const FileStatus& status);

}  // namespace assay
