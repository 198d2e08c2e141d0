#include "trace/program_head.hpp"

#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstring>

#include "model/text.hpp"
#include "sys/fd.hpp"

namespace assay {
namespace {

#ifdef __aarch64__
constexpr Elf64_Half own_machine = EM_AARCH64;
#else
constexpr Elf64_Half own_machine = EM_X86_64;
#endif

// The start of a file, which mostly holds all that is wanted of it.
class FileStart {
 public:
  explicit FileStart(const std::string& path)
      : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)),
        size_(std::max<ssize_t>(read(file_.get(), block_.data(), block_.size()), 0)) {}

  bool is_open() const { return static_cast<bool>(file_); }
  std::string_view text() const { return {block_.data(), size_}; }

  bool copy(std::uint64_t offset, void* to, std::size_t size) const {
    if (offset > size_ || size > size_ - offset)
      return std::cmp_equal(pread(file_.get(), to, size, static_cast<off_t>(offset)), size);
    std::memcpy(to, &block_[offset], size);
    return true;
  }

 private:
  std::array<char, 2048> block_{};
  Fd file_;
  std::size_t size_;
};

ProgramHead head_of_binary(const FileStart& file) {
  Elf64_Ehdr header{};
  if (!file.text().starts_with(ELFMAG) || !file.copy(0, &header, sizeof header) ||
      header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != own_machine)
    return {.is_foreign = true};
  Elf64_Phdr segment{};
  for (std::size_t i = 0; i < header.e_phnum && file.copy(header.e_phoff + (i * sizeof segment),
                                                          &segment, sizeof segment);
       ++i) {
    if (segment.p_type != PT_INTERP) continue;
    std::string loader(std::min<std::size_t>(segment.p_filesz, PATH_MAX), '\0');
    file.copy(segment.p_offset, loader.data(), loader.size());
    return {loader.substr(0, loader.find('\0'))};
  }
  return {};
}

}  // namespace

ProgramHead read_program_head(const std::string& path) {
  const FileStart file(path);
  std::string_view text = file.text();
  if (!consume(text, "#!"))
    return !file.is_open() || contains(text, '\0') ? head_of_binary(file) : ProgramHead{};
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return {std::string(text.substr(0, text.find_first_of({" \t\n\0", 4})))};
}

bool gains_rights(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         ((status.st_mode & (S_ISUID | S_ISGID)) != 0 ||
          getxattr(path.c_str(), "security.capability", nullptr, 0) > 0);
}

}  // namespace assay
