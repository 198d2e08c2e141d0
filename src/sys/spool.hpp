// Keeps what a test prints in bounded memory, and touches the disk only if there is much of it or
// it turns out to be needed.
#pragma once

#include "model/difference.hpp"
#include "sys/content.hpp"

namespace assay {

// Bytes from the end of an output that a report can show.
inline constexpr std::size_t excerpt_bytes = 16384;

// The end of an output that is kept in the file `path`, unless that is empty.
Excerpt excerpt_of(std::string name, const Content& output, std::string path,
                   Excerpt::Kind kind = Excerpt::Kind::output);

// The file holds the first 64 MiB and the end. A disk that fails loses the file, never the verdict.
class Spool {
 public:
  explicit Spool(std::string path) : path_(std::move(path)) {}
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();  // removes the file unless it was saved

  void add(std::string_view bytes);
  Sink sink() {
    return [this](std::string_view bytes) { add(bytes); };
  }
  bool empty() const { return size_ == 0; }
  std::string_view end() const { return recent_; }
  bool is_short() const { return recent_.size() == size_; }  // end() is all of it

  // Keeps the whole on disk, and returns its end.
  Excerpt save(std::string name);

 private:
  void spill(std::size_t length);

  std::string path_;
  Fd file_;
  std::string recent_;  // not yet in the file
  std::uint64_t size_ = 0;
  std::uint64_t written_ = 0;
  bool broken_ = false;
};

}  // namespace assay
