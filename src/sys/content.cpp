#include "sys/content.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "model/diagnostic.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::uint64_t content_block = 64 * kibibyte;

std::size_t mixed(std::size_t hash, std::string_view block) {
  return hash * 1099511628211U + std::hash<std::string_view>{}(block);
}

}  // namespace

Content::Content(std::string text) : text_(std::move(text)), size_(text_.size()) {}

Content::Content(Fd file, std::string path)
    : file_(std::move(file)), text_(std::move(path)), size_(size_of(file_)) {}

Content Content::of_file(const std::string& path) { return {open_to_read(path), path}; }

std::optional<Content> Content::if_present(const std::string& path) {
  Fd file = open_if_present(path);
  if (!file) return std::nullopt;
  return Content(std::move(file), path);
}

Content Content::first(std::uint64_t size) && {
  if (size > size_) throw Error(fmt::format("{} has been cut short", shown_path(text_)));
  size_ = size;
  return std::move(*this);
}

std::string_view Content::read(std::uint64_t offset, std::span<char> buffer) const {
  const std::size_t wanted = std::min(buffer.size(), size_ - std::min(offset, size_));
  if (wanted == 0) return {};
  if (!file_) return {buffer.data(), text_.copy(buffer.data(), wanted, offset)};
  for (std::size_t have = 0; have < wanted;) {
    const ssize_t got =
        pread(file_.get(), &buffer[have], wanted - have, static_cast<off_t>(offset + have));
    if (got < 0) throw_errno("read", shown_path(text_));
    if (got == 0) throw Error(fmt::format("{} shrank while it was read", shown_path(text_)));
    have += got;
  }
  return {buffer.data(), wanted};
}

std::string Content::read(std::uint64_t offset, std::uint64_t length) const {
  length = std::min(length, size_ - std::min(offset, size_));
  std::string text;
  text.reserve(length);
  if (length >= mebibyte) {
    // Faulting in a large buffer page by page takes longer than reading and diffing it.
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(text.data()) % getpagesize();
    madvise(text.data() - lead, lead + length, MADV_POPULATE_WRITE);
  }
  text.resize(length);
  read(offset, text);
  return text;
}

void Content::copy_to(const Sink& sink) const {
  std::string block(std::min(size_, content_block), '\0');
  for (std::uint64_t offset = 0; offset < size_; offset += block.size()) sink(read(offset, block));
}

void Content::save_as(const std::string& path) const {
  const Fd file = create_file(path);
  copy_to([&](std::string_view bytes) {
    if (!write_all(file.get(), bytes)) throw_errno("write", shown_path(path));
  });
}

void Fingerprint::add(std::string_view bytes) {
  size_ += bytes.size();
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, content_block - pending_.size());
    bytes.remove_prefix(piece.size());
    const std::string_view block = piece.size() == content_block ? piece : pending_ += piece;
    if (block.size() == content_block) {
      hash_ = mixed(hash_, block);
      pending_.clear();
    }
  }
}

std::string Fingerprint::text() const {
  return fmt::format("{}:{:x}", size_, mixed(hash_, pending_));
}

std::string fingerprint_of(const Content& content) {
  Fingerprint fingerprint;
  content.copy_to([&](std::string_view bytes) { fingerprint.add(bytes); });
  return fingerprint.text();
}

std::string fingerprint_of_file(const std::string& path) {
  const auto content = Content::if_present(path);
  return content ? fingerprint_of(*content) : "";
}

}  // namespace assay
