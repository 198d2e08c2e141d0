#include "sys/content_hash.hpp"

#include <fmt/format.h>

#include <utility>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace assay {
namespace {

constexpr std::size_t most_pending = 64 * kibibyte;

}  // namespace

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
  if (pending_.size() >= most_pending) pending_ = content_hash(pending_);
}

void RunningHash::add_each(std::span<const std::string_view> pieces) {
  std::string_view run;
  for (const std::string_view piece : pieces) {
    if (run.data() + run.size() != piece.data()) add(std::exchange(run, piece.substr(0, 0)));
    run = {run.data(), run.size() + piece.size()};
    if (pending_.size() + run.size() >= most_pending) add(std::exchange(run, {}));
  }
  add(run);
}

}  // namespace assay
