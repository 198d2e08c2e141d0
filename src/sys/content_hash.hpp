// A hash of some bytes that every build of assay computes alike, so that it can be stored.
#pragma once

#include "sys/content.hpp"

namespace assay {

// XXH3's 128 bits, in hex. They guard against accidents, not against forgery.
std::string content_hash(std::string_view bytes);
std::string content_hash(const Content& content);

}  // namespace assay
