// Bytes to be compared: a file of any size, or a text in memory.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "model/text.hpp"
#include "sys/fd.hpp"

namespace assay {

class Content {
 public:
  explicit Content(std::string text);
  // The size is fixed now, so that what is appended later changes nothing.
  Content(Fd file, std::string path);

  static Content of_file(const std::string& path);
  static std::optional<Content> if_present(const std::string& path);

  // Throws Error if there are fewer bytes.
  Content first(std::uint64_t size) &&;

  std::uint64_t size() const { return size_; }

  // Fills as much of `buffer` as there are bytes from `offset` on.
  std::string_view read(std::uint64_t offset, std::span<char> buffer) const;
  std::string read(std::uint64_t offset, std::uint64_t length) const;
  void copy_to(const Sink& sink) const;
  void save_as(const std::string& path) const;

 private:
  Fd file_;
  std::string text_;  // the path, if there is a file
  std::uint64_t size_ = 0;
};

// Tells whether two streams of bytes differ. It guards against accidents, not against forgery.
class Fingerprint {
 public:
  void add(std::string_view bytes);
  std::string text() const;

 private:
  std::string pending_;  // hashed in blocks of one size, so that it is all one how bytes arrive
  std::uint64_t size_ = 0;
  std::size_t hash_ = 0;
};

std::string fingerprint_of(const Content& content);

// Empty if there is no such file.
std::string fingerprint_of_file(const std::string& path);

}  // namespace assay
