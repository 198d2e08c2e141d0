// Replaces a file all at once: whatever happens, a reader finds the old one or the new one.
#pragma once

#include <string>

#include "sys/fd.hpp"

namespace assay {

// Writes through links and keeps the old file's permissions. A device or a named pipe, which cannot
// be replaced, is written directly.
class AtomicFile {
 public:
  explicit AtomicFile(const std::string& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();  // without commit(), the old file stays

  void write(std::string_view bytes);
  void commit();

 private:
  void flush();

  std::string path_;
  std::string temporary_;
  Fd file_;
  std::string pending_;
};

}  // namespace assay
