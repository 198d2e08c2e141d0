#include "suite/fragments.hpp"

#include <algorithm>

#include "formats/registry.hpp"
#include "suite/comment_settings.hpp"

namespace assay {

void exclude_fragments(std::span<Candidate> files, bool keeps_named) {
  for (const Format* format : all_formats()) {
    if (!format->facts.has_fragments) continue;
    std::vector<Candidate*> own;
    for (Candidate& file : files) {
      if (file.test.format == format->name()) own.push_back(&file);
    }
    // Only those that the selection reaches have been listed.
    if (own.size() < 2 || std::ranges::none_of(own, &Candidate::listed)) continue;
    std::vector<const Test*> tests;
    for (Candidate* file : own) {
      if (file->listed && std::exchange(file->commented, false)) lay_comment_settings(file->test);
      tests.push_back(&file->test);
    }
    const std::vector<std::string> fragments = format->fragments_among(tests);
    for (Candidate* file : own) {
      if (!(keeps_named && file->named) && std::ranges::count(fragments, file->test.path) != 0)
        file->excluded = true;
    }
  }
}

}  // namespace assay
