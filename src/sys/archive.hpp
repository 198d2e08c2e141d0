// Writes archives, and reads compressed files, through libarchive.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <string>

#include "sys/content.hpp"

struct archive;

namespace assay {

// Every function throws Error if it fails. A `name` is a relative path, and root owns all.
class ArchiveWriter {
 public:
  enum class Kind { tar, initramfs };

  ArchiveWriter(Kind kind, const Fd& file);

  void add_folder(const std::string& name, mode_t mode, std::int64_t time = 0);
  void add_file(const std::string& name, const Content& content, mode_t mode,
                std::int64_t time = 0);
  void add_link(const std::string& name, const std::string& target);
  void finish();

 private:
  void add(const std::string& name, mode_t mode, std::int64_t time, std::uint64_t size,
           const std::string& target);

  std::shared_ptr<archive> archive_;
};

// The content of a file that xz, gzip or zstd may have compressed.
std::string read_decompressed(const std::string& path);

}  // namespace assay
