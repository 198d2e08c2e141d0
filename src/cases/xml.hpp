// Reading the frameworks' XML, which a crash may have cut short.
#pragma once

#include <pugixml.hpp>

#include "cases/record.hpp"

namespace assay {

// It holds as much as could be read. Attributes keep their tabs and line ends.
class XmlText {
 public:
  explicit XmlText(std::string text)
      : text_(std::move(text)),
        complete_(document_.load_buffer_inplace(text_.data(), text_.size(),
                                                pugi::parse_cdata | pugi::parse_escapes,
                                                pugi::encoding_utf8)) {}

  bool is_complete() const { return complete_; }
  pugi::xml_node root() const { return document_.document_element(); }

  // The root of a list of cases. Throws Error unless it is whole, and has that name.
  pugi::xml_node list_root(std::string_view name) const {
    if (!complete_ || root().name() != name) throw Error("its list is cut short, or is no list");
    return root();
  }

 private:
  std::string text_;
  pugi::xml_document document_;
  bool complete_;
};

// A child process that gets a signal has the framework's handler too. That writes the crash to the
// report and closes it, and the parent then goes on where it was. This takes out the child's part.
inline void drop_crashes_of_children(std::string& text, std::string_view crash,
                                     std::string_view root_end) {
  constexpr std::size_t none = std::string::npos;
  for (std::size_t from = 0; (from = text.find(crash, from)) != none;) {
    const std::size_t end = text.find(root_end, from);
    if (end == none || text.find('<', end + root_end.size()) == none) return;
    const std::size_t expression = text.rfind("<Expression ", from);
    if (expression != none && text.find("</Expression>", expression) > from) from = expression;
    text.erase(from, end + root_end.size() - from);
  }
}

inline std::string_view attribute_of(pugi::xml_node element, const char* name) {
  return element.attribute(name).value();
}

inline std::string text_in(pugi::xml_node element) {
  std::string text;
  for (const pugi::xml_node part : element.children()) text += part.value();
  return std::string(trim(text));
}

// Catch2 and doctest say in the same way where something is.
inline Assertion assertion_in(pugi::xml_node element, std::string text) {
  return {std::string(attribute_of(element, "filename")), element.attribute("line").as_ullong(),
          std::move(text)};
}

}  // namespace assay
