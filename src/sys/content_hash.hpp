// A hash of some bytes that every build of assay computes alike, so that it can be stored.
#pragma once

#include "sys/content.hpp"

namespace assay {

// XXH3's 128 bits. They guard against accidents, not against forgery.
struct Digest {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  auto operator<=>(const Digest&) const = default;
};

Digest digest_of(std::string_view bytes);
Digest digest_of(const Content& content);
std::string to_string(const Digest& digest);

// The same in hex.
std::string content_hash(std::string_view bytes);
std::string content_hash(const Content& content);

// For bytes that come in pieces. Its text is not their content_hash().
class RunningHash {
 public:
  void add(std::string_view bytes);
  // The same as to add each, but quicker where they lie end to end.
  void add_each(std::span<const std::string_view> pieces);
  std::string text() const { return content_hash(pending_); }

 private:
  std::string pending_;  // starts with the hash of all that came before it
};

}  // namespace assay
