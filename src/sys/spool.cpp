#include "sys/spool.hpp"

#include <fmt/format.h>

#include "sys/file.hpp"

namespace assay {

Excerpt excerpt_of(std::string name, const Content& output, std::string path, Excerpt::Kind kind) {
  const std::uint64_t start = output.size() - std::min(output.size(), excerpt_bytes);
  return {std::move(name), output.read(start, excerpt_bytes), output.size(), std::move(path), kind};
}

Spool::~Spool() {
  if (file_) remove_tree(path_);
}

void Spool::add(std::string_view bytes) {
  size_ += bytes.size();
  recent_ += bytes;
  if (recent_.size() < 256 * kibibyte) return;
  const std::size_t older = recent_.size() - excerpt_bytes;
  if (written_ < 64 * mebibyte) spill(older);
  recent_.erase(0, older);
}

void Spool::spill(std::size_t length) {
  if (broken_) return;
  try {
    if (!file_) file_ = create_file(path_);
    broken_ = !write_all(file_.get(), std::string_view(recent_).substr(0, length));
    written_ += length;
  } catch (const Error&) {
    broken_ = true;
  }
}

Excerpt Spool::save(std::string name) {
  Excerpt excerpt{.name = std::move(name), .size = size_};
  excerpt.text = recent_.substr(recent_.size() - std::min(recent_.size(), excerpt_bytes));
  if (const std::uint64_t lost = size_ - written_ - recent_.size(); lost != 0) {
    recent_.insert(0, fmt::format("\n[assay left out {} here]\n", size_text(lost)));
  }
  spill(recent_.size());
  if (!broken_) {
    excerpt.file = path_;
    file_.close();
  }
  return excerpt;
}

}  // namespace assay
