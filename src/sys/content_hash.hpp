// A hash of some bytes that every build of assay computes alike, so that it can be stored.
#pragma once

#include "sys/content.hpp"

namespace assay {

// XXH3's 128 bits, in hex. They guard against accidents, not against forgery.
std::string content_hash(std::string_view bytes);
std::string content_hash(const Content& content);

// For bytes that come in pieces. Its text is not their content_hash().
class RunningHash {
 public:
  void add(std::string_view bytes);
  std::string text() const { return content_hash(pending_); }

 private:
  std::string pending_;  // starts with the hash of all that came before it
};

}  // namespace assay
