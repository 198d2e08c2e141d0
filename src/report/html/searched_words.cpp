#include "report/html/searched_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "report/result_view.hpp"

namespace assay::html {
namespace {

struct WordGatherer {
  std::set<std::string> words;

  void add(std::string_view text) {
    for (const std::string_view word : split_words(text)) words.emplace(word);
  }

  void operator()(const TextDifference& text) {
    for (const DiffRow& row : text.rows) {
      if (!row.changed) continue;
      add(row.expected);
      add(row.actual);
    }
  }

  // Whole outputs would match nearly any search. But a shard's details are one text with no file.
  void operator()(const Excerpt& excerpt) {
    add(excerpt.file.empty() ? excerpt.text : excerpt.first_error.text);
  }

  void operator()(const auto& other) { add(details_text({.differences = {other}})); }
};

}  // namespace

std::string searched_words(const Verdict& verdict) {
  WordGatherer gatherer;
  for (const std::string& note : verdict.notes) gatherer.add(note);
  for (const Difference& difference : verdict.differences) std::visit(gatherer, difference);
  return fmt::to_string(fmt::join(gatherer.words, " "));
}

}  // namespace assay::html
