#include "formats/ddtt/skeleton.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/text.hpp"
#include "sys/path.hpp"

namespace assay::ddtt {
namespace {

using namespace fmt::literals;

constexpr std::string_view skeleton_template =
#include "formats/ddtt/skeleton.cpp.in.inc"
    ;

// The template's text from the line `@NAME` to the next such line. The first part has no name.
auto template_part(std::string_view name) {
  const std::string mark = fmt::format("\n@{}\n", name);
  const std::string_view rest =
      skeleton_template.substr(name.empty() ? 0 : skeleton_template.find(mark) + mark.size());
  return fmt::runtime(rest.substr(0, std::min(rest.find("\n@"), rest.size() - 1) + 1));
}

// So that no name can end a comment, continue it, or mean something to a shell.
std::string tame(std::string_view name) {
  std::string text(name);
  std::ranges::replace_if(text, [](char c) { return !is_word(c) && !contains(".+-", c); }, '_');
  return text;
}

// A leading underscore is optional, which frees the names that C++ and its headers have taken.
// Nearly all of those are in lower case.
std::string identifier_of(const Function& function) {
  std::string_view name = function.symbol.empty() ? function.name : function.symbol;
  if (!std::ranges::all_of(name, is_word) || name == "_") {
    throw error_at(function.symbol_place, "this cannot be the name of a C++ function");
  }
  consume(name, "_");
  const auto taken = split_words("APIRET BOOL EOF FILE LONG NULL SEEK_CUR SEEK_END SEEK_SET ULONG");
  const bool clashes =
      name == lower(name) || is_digit(name.front()) || std::ranges::count(taken, name) != 0;
  return fmt::format("{}{}", clashes ? "_" : "", name);
}

// Of the first function's keywords; those that share a stub may have others.
std::string body_of(const Function& function) {
  std::string body;
  for (const Declared& each : function.required) {
    const bool number = each.type == Type::num;
    const std::string& keyword = each.name.text;
    body += fmt::format(template_part("input"), "type"_a = number ? "LONG" : "IString",
                        "variable"_a = tame(lower(keyword)),
                        "getter"_a = number ? fmt::format(R"(param.getInt("{}"))", keyword)
                                            : fmt::format(R"(param["{}"])", keyword));
  }
  for (const Declared& each : function.expected) {
    body += fmt::format(template_part("output"), "keyword"_a = each.name.text,
                        "type"_a = name_of(each.type));
  }
  return body;
}

}  // namespace

std::string skeleton_of(const Grammar& grammar) {
  std::vector<const Function*> firsts;
  std::map<std::string, std::vector<std::string_view>> users;  // of each stub
  for (const Function* function : grammar.own()) {
    if (function->signature) continue;
    std::vector<std::string_view>& names = users[identifier_of(*function)];
    if (names.empty()) firsts.push_back(function);
    names.push_back(function->name);
  }
  if (firsts.empty())
    throw Error(Diagnostic{.file = grammar.name, .message = "no function needs a stub"});
  const std::string library = tame(file_name(firsts.front()->library));
  std::string text = fmt::format(template_part(""), "grammar"_a = tame(file_name(grammar.name)),
                                 "library"_a = contains(library, '.') ? library : library + ".so");
  for (const Function* function : firsts) {
    const std::string symbol = identifier_of(*function);
    text +=
        '\n' + fmt::format(template_part("stub"),
                           "functions"_a = fmt::format("{}, in {}", fmt::join(users[symbol], ", "),
                                                       tame(function->library)),
                           "symbol"_a = symbol, "body"_a = body_of(*function));
  }
  return text;
}

}  // namespace assay::ddtt
