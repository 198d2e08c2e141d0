// Runs jobs inside a guest, as assay runs processes at home.
#pragma once

#include "sys/kernel_log.hpp"

namespace assay {

// It ends the process when assay has gone.
[[noreturn]] void serve_in_guest(Fd port, KernelLog log, std::string_view boot_messages);

}  // namespace assay
