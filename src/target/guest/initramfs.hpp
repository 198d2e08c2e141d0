// A guest's first files: this very program with its libraries, and the modules to load.
#pragma once

#include "sys/fd.hpp"
#include "target/guest/guest_plan.hpp"

namespace assay {

// The last of the kernel's arguments, which start that program.
std::string init_arguments();

// Throws Error if a module is missing.
void write_initramfs(const GuestPlan& plan, const std::string& release, const Fd& file);

}  // namespace assay
