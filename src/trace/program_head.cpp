#include "trace/program_head.hpp"

#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <vector>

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

// Nothing unless it is a program for this machine.
std::optional<std::vector<Elf64_Phdr>> segments_of(const FileStart& file) {
  Elf64_Ehdr header{};
  if (!file.text().starts_with(ELFMAG) || !file.copy(0, &header, sizeof header) ||
      header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != own_machine)
    return std::nullopt;
  std::vector<Elf64_Phdr> segments(header.e_phnum);
  if (segments.empty() ||
      !file.copy(header.e_phoff, segments.data(), segments.size() * sizeof(Elf64_Phdr)))
    segments.clear();
  return segments;
}

ProgramHead head_of_binary(const FileStart& file) {
  const auto segments = segments_of(file);
  if (!segments) return {.is_foreign = true};
  const auto segment = std::ranges::find(*segments, Elf64_Word{PT_INTERP}, &Elf64_Phdr::p_type);
  if (segment == segments->end()) return {};
  std::string loader(std::min<std::size_t>(segment->p_filesz, PATH_MAX), '\0');
  file.copy(segment->p_offset, loader.data(), loader.size());
  return {loader.substr(0, loader.find('\0'))};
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

std::optional<std::uint64_t> loaded_size_of(const std::string& path) {
  const auto segments = segments_of(FileStart(path));
  if (!segments || std::ranges::count(*segments, Elf64_Word{PT_INTERP}, &Elf64_Phdr::p_type) == 0)
    return std::nullopt;
  std::uint64_t size = 0;
  for (const Elf64_Phdr& segment : *segments)
    size = std::max(size, segment.p_offset + segment.p_filesz);
  return size;
}

bool gains_rights(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         ((status.st_mode & (S_ISUID | S_ISGID)) != 0 ||
          getxattr(path.c_str(), "security.capability", nullptr, 0) > 0);
}

}  // namespace assay
