// A QEMU guest that sees home's files beneath a scratch layer. It runs one process at a time, so
// that its kernel's messages belong to one test.
#pragma once

#include <memory>

#include "target/guest/guest_plan.hpp"
#include "target/target.hpp"

namespace assay {

// Throws Error with just the cause.
std::unique_ptr<Target> boot_guest(const GuestPlan& plan, const std::stop_token& stop);

}  // namespace assay
