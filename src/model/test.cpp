#include "model/test.hpp"
#include <algorithm>
#include "model/text.hpp"

namespace assay {

std::string TestId::text() const {
  std::string whole = suite.empty() ? file : suite + ":" + file;
  if (!name.empty()) whole.append(entry_mark).append(name);
  return whole;
}

TestId id_from_text(std::string_view text, std::string_view suite) {
  TestId id;
  const std::size_t mark = text.find(entry_mark);
  if (mark != std::string_view::npos && mark + entry_mark.size() < text.size()) {
    id.name = text.substr(mark + entry_mark.size());
    text = text.substr(0, mark);
  }
  if (!suite.empty() && consume(text, std::string(suite) + ":")) id.suite = suite;
  id.file = text;
  return id;
}

bool ContainerEntry::is_called(std::string_view wanted) const {
  return name == wanted || std::ranges::count(split_words(short_name, "\n"), wanted) != 0;
}

std::string label(const Test& test) {
  return test.variant.empty() ? test.id.text() : test.id.text() + " [" + test.variant + "]";
}

}  // namespace assay
