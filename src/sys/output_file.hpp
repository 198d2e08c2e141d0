// A file that a process gets as a standard stream. The process can lose what it wrote there, by
// opening the file again or by filling the disk, and this tells whether it may have.
#pragma once

#include <optional>

#include "sys/content.hpp"

namespace assay {

class OutputFile {
 public:
  OutputFile(std::string path, bool append);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  // Call one of these three before the process starts.
  void leave_unguarded();
  // No write fails until the output is well past this size.
  void guard(std::uint64_t expected_size);
  // Guarding takes half as long as a trivial program. So this puts it off where it can: until
  // settle(), any other open of the file waits, or with O_NONBLOCK fails. SIGIO must be ignored.
  void guard_later(std::uint64_t expected_size);
  // Ends that, and guards the file unless no process is left that could write to it.
  void settle(bool processes_left);

  const Fd& writer() const { return writer_; }
  // After guard_later(), it is open only from close_writer() on.
  const Fd& reader() const { return reader_; }
  std::uint64_t size() const;
  // Call it once the process has exited. Until then the file always has a writer.
  void close_writer();

  // Why a guarded file may not hold all that was written; empty if it does. `is_appended_to`, if
  // given, says whether the process is known to open it by its name.
  std::string loss(const std::function<bool()>& is_appended_to);

  // Throws Error if the disk is full.
  Content content() &&;

 private:
  void reserve_and_watch(std::uint64_t expected_size);
  std::optional<bool> was_emptied() const;

  std::string path_;
  bool append_;
  Fd writer_;
  Fd reader_;
  std::uint64_t written_to_ = 0;  // where the last write through `writer_` ended
  std::uint64_t reserved_ = 0;    // 0 if the file system cannot
  int watch_ = -1;
  std::optional<std::uint64_t> put_off_;  // the size to guard, while a lease keeps others out
  bool lease_expired_ = false;
  bool was_left_alone_ = false;  // the process ended in a moment, and no other opened the file
};

// For a guarded file that is to be kept.
void release_reserved_room(const std::string& path);

inline constexpr const char* replaced_output = "the test replaced or removed its output file";

}  // namespace assay
