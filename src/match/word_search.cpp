#include "match/word_search.hpp"

#include <algorithm>
#include <climits>

#include "model/diagnostic.hpp"
#include "sys/content.hpp"

namespace assay {
namespace {

std::string pattern_for_any(const WordSearch::Words& words) {
  std::string pattern;
  for (const std::string& word : words) pattern += (pattern.empty() ? "" : "|") + regex_quote(word);
  return pattern;
}

}  // namespace

WordSearch::WordSearch(Words words)
    : words_(std::move(words)), any_(pattern_for_any(words_), Regex::Unit::byte) {}

WordSearch::Words WordSearch::in_text(std::string_view text) const {
  Words found;
  if (!any_.found_in(text)) return found;
  std::ranges::copy_if(words_, std::inserter(found, found.end()),
                       [&](const std::string& word) { return contains(text, word); });
  return found;
}

WordSearch::Words WordSearch::in_file(const std::string& path) const try {
  Words found;
  const Content content = Content::of_file(path);
  // The blocks overlap by the longest word, which is a path.
  for (std::uint64_t offset = 0; offset < content.size(); offset += mebibyte)
    found.merge(in_text(content.read(offset, mebibyte + PATH_MAX)));
  return found;
} catch (const Error&) {
  return words_;
}

}  // namespace assay
