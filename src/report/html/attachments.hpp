// The folder of files that a page links to. Each page has its own, so an old page stays whole until
// the new one has replaced it.
#pragma once

#include "sys/content.hpp"

namespace assay::html {

class Attachments {
 public:
  explicit Attachments(std::string report_folder);
  Attachments(const Attachments&) = delete;
  Attachments& operator=(const Attachments&) = delete;
  ~Attachments();  // removes them, unless they were kept

  struct Slot {
    std::string path;
    std::string link;
  };

  // For a new file. Names are numbers, so that none comes from a test.
  Slot next(std::string_view extension);

  // Counts the bytes against the page's limit. False if they do not fit.
  bool has_room_for(std::uint64_t bytes);

  // Copies a file as plain text, and gives its link; empty if it is gone or too large.
  std::string add_text(const std::string& path);

  // Call it once the page is in place. It removes those of earlier pages.
  void keep();

 private:
  std::string report_folder_;
  std::string name_;
  std::size_t count_ = 0;
  std::uint64_t room_ = 512 * mebibyte;
  bool kept_ = false;
};

}  // namespace assay::html
