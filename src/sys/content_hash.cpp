#include "sys/content_hash.hpp"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace assay {
namespace {

std::string hash_text(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::string content_hash(std::string_view bytes) {
  return hash_text(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string content_hash(const Content& content) {
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  content.copy_to(
      [&](std::string_view bytes) { XXH3_128bits_update(&state, bytes.data(), bytes.size()); });
  return hash_text(XXH3_128bits_digest(&state));
}

void RunningHash::add(std::string_view bytes) {
  pending_ += bytes;
  if (pending_.size() >= 64 * kibibyte) pending_ = content_hash(pending_);
}

}  // namespace assay
