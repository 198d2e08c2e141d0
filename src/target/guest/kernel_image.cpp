#include "target/guest/kernel_image.hpp"

#include <elf.h>

#include <map>

#include "sys/content.hpp"

namespace assay {
namespace {

std::string_view bytes_at(std::string_view head, std::size_t offset, std::size_t length) {
  return head.substr(std::min(offset, head.size()), length);
}

unsigned little_word_at(std::string_view head, std::size_t offset) {
  const std::string_view bytes = bytes_at(head, offset, 2);
  return bytes.size() != 2
             ? 0
             : static_cast<unsigned char>(bytes[0]) + (256U * static_cast<unsigned char>(bytes[1]));
}

std::string name_among(const std::map<unsigned, std::string_view>& names, unsigned number) {
  const auto found = names.find(number);
  return std::string(found != names.end() ? found->second : "another architecture");
}

}  // namespace

// The offsets are those of each architecture's boot protocol.
KernelImage read_kernel_image(std::string_view head) {
  if (bytes_at(head, 0x202, 4) == "HdrS") {
    const unsigned version_at = little_word_at(head, 0x20e);
    const std::string_view version = version_at == 0 ? "" : bytes_at(head, 0x200 + version_at, 100);
    return {(little_word_at(head, 0x236) & 1U) != 0 ? "x86_64" : "i686",
            std::string(version.substr(0, version.find_first_of({" \0", 2}))), true};
  }
  if (bytes_at(head, 0x38, 4) == "ARMd") return {"aarch64", {}, true};
  if (bytes_at(head, 0x38, 4) == "RSC\x05") return {"riscv64", {}, true};
  if (bytes_at(head, 0x24, 4) == "\x18\x28\x6f\x01") return {"armv7l", {}, true};
  if (head.starts_with(ELFMAG)) {
    return {name_among({{EM_X86_64, "x86_64"},
                        {EM_386, "i686"},
                        {EM_AARCH64, "aarch64"},
                        {EM_ARM, "armv7l"},
                        {EM_RISCV, "riscv64"},
                        {EM_PPC64, "ppc64le"}},
                       little_word_at(head, 18)),
            {},
            true};
  }
  if (head.starts_with("MZ") && bytes_at(head, 4, 4) == "zimg") {
    return {name_among({{0x8664, "x86_64"}, {0xaa64, "aarch64"}, {0x5064, "riscv64"}},
                       little_word_at(head, little_word_at(head, 0x3c) + 4)),
            {},
            true};
  }
  return {.is_known = head.starts_with("\x1f\x8b")};
}

KernelImage kernel_image_at(const std::string& path) {
  return read_kernel_image(Content::of_file(path).read(0, 64 * kibibyte));
}

}  // namespace assay
