// Replaces a file all at once: whatever happens, a reader finds the old one or the new one.
#pragma once

#include <functional>
#include <string>

#include "sys/fd.hpp"

namespace assay {

// Writes through links and keeps the old file's permissions. A device or a named pipe, which cannot
// be replaced, is written directly.
class AtomicFile {
 public:
  enum class Link { follow, replace };

  explicit AtomicFile(const std::string& path, Link link = Link::follow);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();  // without commit(), the old file stays

  void write(std::string_view bytes);
  // After this, little is left that could make commit() fail.
  void prepare();
  void commit();

 private:
  void flush();

  std::string path_;
  std::string temporary_;
  Fd file_;
  std::string pending_;
};

// Puts a copy of a file, with its permissions, or of a link in the place of `to`, all at once.
void copy_over(const std::string& from, const std::string& to);

// No signal that can be held back ends this thread's work halfway.
void without_interruption(const std::function<void()>& work);

}  // namespace assay
