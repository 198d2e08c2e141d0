#include "sys/content_hash.hpp"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace assay {

Digest digest_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

Digest digest_of(const Content& content) {
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  content.copy_to(
      [&](std::string_view bytes) { XXH3_128bits_update(&state, bytes.data(), bytes.size()); });
  const XXH128_hash_t hash = XXH3_128bits_digest(&state);
  return {hash.high64, hash.low64};
}

std::string to_string(const Digest& digest) {
  return fmt::format("{:016x}{:016x}", digest.high, digest.low);
}

std::string content_hash(std::string_view bytes) { return to_string(digest_of(bytes)); }

std::string content_hash(const Content& content) { return to_string(digest_of(content)); }

void RunningHash::add(std::string_view bytes) {
  pending_ += bytes;
  if (pending_.size() >= 64 * kibibyte) pending_ = content_hash(pending_);
}

}  // namespace assay
