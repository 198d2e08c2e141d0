// What a guest is made of.
#pragma once

#include "model/settings.hpp"

namespace assay {

// Paths are absolute.
struct GuestPlan {
  std::string kernel;
  std::string modules;  // may be empty
  std::string qemu;     // empty for the usual one
  std::uint64_t memory = gibibyte;
  std::uint64_t cpus = 1;
  Texts kernel_arguments;
  Texts load;   // each is a module's name or file, and its parameters
  Texts disks;  // each is a size, or an image
  Texts qemu_arguments;
  std::string folder;  // in which QEMU starts
  double patience = 0;
};

}  // namespace assay
