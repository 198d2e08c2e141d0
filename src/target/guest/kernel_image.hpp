// What the start of a kernel's file says of it.
#pragma once

#include <string>
#include <string_view>

namespace assay {

struct KernelImage {
  std::string machine;    // as `uname -m` has it; empty if the file does not say
  std::string release;    // may be empty
  bool is_known = false;  // it has the form of a kernel, or of a compressed file
};

// 64 KiB are enough.
KernelImage read_kernel_image(std::string_view head);
KernelImage kernel_image_at(const std::string& path);

}  // namespace assay
