#include "formats/pinned.hpp"

#include <algorithm>

#include "match/sound.hpp"

namespace assay {
namespace {

constexpr std::uint64_t largest_copy = mebibyte;

std::string whole(const Content& content) { return content.read(0, content.size()); }

}  // namespace

Pinned::Pinned(Expectation wanted, const Preview& preview)
    : expectation(std::move(wanted)),
      candidates_(candidates_of(expectation, preview)),
      is_preview_(!preview.edited.empty()) {
  for (const References& files : candidates_) {
    for (const std::string* path :
         {&files.reference, &files.known_bug, &files.own_reference, &files.own_known_bug})
      pin(*path, preview);
  }
  // One that the test makes would count from the next run on.
  for (const std::string& path : expectation.references) {
    if (!files_.contains(path) && !preview.has(path)) files_[path];
  }
}

void Pinned::pin(const std::string& path, const Preview& preview) {
  if (files_.contains(path)) return;
  File file{sealed_stamp_of(path)};
  if (is_preview_ || !file.seal.stamp.empty() || exists(path))
    file.content = preview.content_of(path);
  if (file.content && file.content->size() <= largest_copy)
    file.content = std::make_shared<Content>(whole(*file.content));
  files_.emplace(path, std::move(file));
}

const Content* Pinned::copy_of(const std::string& path) const {
  const Content* content = content_of(path);
  return content != nullptr && content->size() <= largest_copy ? content : nullptr;
}

std::uint64_t Pinned::largest_size() const {
  std::uint64_t size = 0;
  for (const auto& [path, file] : files_)
    size = std::max(size, file.content ? file.content->size() : 0);
  return size;
}

bool Pinned::expects_audio() const {
  const std::string& path = candidates_.front().reference;
  const Content* content = content_of(path);
  return has_audio_extension(path) || (content != nullptr && starts_as_audio(*content));
}

std::string Pinned::changed_file() const {
  if (is_preview_) return {};
  for (const auto& [path, file] : files_) {
    const SealedStamp now = sealed_stamp_of(path);
    if (now.stamp != file.seal.stamp) return path;
    if (now.changed != 0 && now.changed == file.seal.changed) continue;
    const Content* copy = copy_of(path);
    if (copy != nullptr && whole(*copy) != whole(Content::of_file(path))) return path;
  }
  return {};
}

}  // namespace assay
