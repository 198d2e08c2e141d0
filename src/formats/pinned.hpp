// An output's references and known bugs, as they are at one moment: before the test starts.
#pragma once

#include "formats/expectation.hpp"
#include "sys/file.hpp"

namespace assay {

class Pinned {
 public:
  // Throws Error if a file cannot be read.
  explicit Pinned(Expectation wanted, const Preview& preview = {});

  std::span<const References> candidates() const { return candidates_; }

  // Of a path among the candidates. Null if there was no such file.
  const Content* content_of(const std::string& path) const { return files_.at(path).content.get(); }
  // The same, but null also for a large file, whose old content is not kept.
  const Content* copy_of(const std::string& path) const;

  std::uint64_t largest_size() const;
  bool expects_audio() const;

  // A file that has been written, made or removed since; empty if none has.
  std::string changed_file() const;

  Expectation expectation;

 private:
  struct File {
    SealedStamp seal;
    std::shared_ptr<const Content> content;
  };

  void pin(const std::string& path, const Preview& preview);

  std::vector<References> candidates_;
  std::map<std::string, File> files_;
  bool is_preview_;
};

}  // namespace assay
