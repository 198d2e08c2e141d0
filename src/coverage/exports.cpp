#include "coverage/exports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model/diagnostic.hpp"
#include "sys/content.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::coverage {
namespace {

// A line without its comment, joined to those that continue it.
struct ExportEntry {
  std::string text;
  std::size_t line = 0;

  [[noreturn]] void fail(const std::string& file, std::string message) const {
    throw Error(file, line, text, std::move(message));
  }
};

std::vector<ExportEntry> entries_of(std::string_view text, char comment) {
  std::vector<ExportEntry> entries;
  bool continued = false;
  std::size_t number = 0;
  for (std::string_view line : split_lines(without_bom(text))) {
    ++number;
    line = trim(line.substr(0, line.find(comment)));
    if (line.empty() && !continued) continue;
    if (!continued) entries.push_back({.line = number});
    continued = line.ends_with('\\');
    entries.back().text += continued ? fmt::format("{} ", line.substr(0, line.size() - 1)) : line;
  }
  return entries;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::any_of(choices,
                             [&](std::string_view each) { return equal_nocase(word, each); });
}

std::string_view unquoted(std::string_view word) {
  return word.size() > 1 && word.front() == '"' && word.back() == '"'
             ? word.substr(1, word.size() - 2)
             : word;
}

// Foo@8 and @Foo@8 are Foo with its calling convention. A C++ name starts with '?', and stays.
std::string_view undecorated(std::string_view name) {
  const std::size_t at = name.rfind('@');
  if (name.starts_with('?') || at == 0 || at == std::string_view::npos) return name;
  name = name.substr(0, at);
  consume(name, "@");
  return name;
}

}  // namespace

// ORDINAL|@ TYPE [-FLAGS] NAME[(ARGS)] [HANDLER]
std::vector<Export> parse_spec(std::string_view text, const std::string& file) {
  std::vector<Export> exports;
  for (const ExportEntry& entry : entries_of(text, '#')) {
    const std::string_view head = std::string_view(entry.text).substr(0, entry.text.find('('));
    std::vector<std::string_view> words = split_words(head);
    if (!words.empty() && words[0] == "apiset") continue;  // it redirects a whole module
    std::erase_if(words, [](std::string_view word) { return word.starts_with('-'); });
    if (words.size() < 3 || (words[0] != "@" && !std::ranges::all_of(words[0], is_digit))) {
      entry.fail(file, "expected an ordinal or @, a type and a name");
    }
    if (!is_one_of(words[1], {"stdcall", "cdecl", "varargs", "thiscall", "pascal", "stub", "extern",
                              "variable", "equate"})) {
      entry.fail(file, fmt::format(R"(unknown type of export "{}")", words[1]));
    }
    if (contains(entry.text, '(') && !contains(entry.text, ')')) {
      entry.fail(file, "the list of arguments is never closed");
    }
    if (words[2] == "@") continue;  // exported by ordinal alone
    exports.push_back({{std::string(stem_of(file)), std::string(words[2])}, words[1] == "stub"});
  }
  return exports;
}

std::vector<Export> parse_def(std::string_view text, const std::string& file) {
  std::vector<Export> exports;
  std::string module(stem_of(file));
  enum class DefPart { head, names, other } part = DefPart::head;
  for (const ExportEntry& entry : entries_of(text, ';')) {
    std::vector<std::string_view> words = split_words(entry.text, " \t=");
    if (words.empty()) entry.fail(file, "expected a name");
    // Keywords are upper case, so that a function may be called Name or version.
    const bool keyword = part == DefPart::head || std::ranges::none_of(words[0], [](char c) {
                           return c >= 'a' && c <= 'z';
                         });
    if (keyword && is_one_of(words[0], {"EXPORTS"})) {
      part = DefPart::names;
      words.erase(words.begin());
    } else if (keyword && is_one_of(words[0], {"LIBRARY", "NAME"})) {
      if (words.size() > 1) module = unquoted(words[1]);
      if (ends_with_nocase(module, ".dll")) module = std::string(stem_of(module));
      continue;
    } else if (keyword && is_one_of(words[0], {"IMPORTS", "SECTIONS", "SEGMENTS"})) {
      part = DefPart::other;
    } else if (keyword && is_one_of(words[0], {"DESCRIPTION", "VERSION", "HEAPSIZE", "STACKSIZE",
                                               "STUB", "CODE", "DATA", "EXETYPE", "PROTMODE"})) {
      continue;
    } else if (part == DefPart::head) {
      entry.fail(file, "expected EXPORTS before the first name");
    }
    if (part != DefPart::names || words.empty()) continue;
    exports.push_back({{"", std::string(undecorated(unquoted(words[0])))}});
  }
  for (Export& each : exports) each.api.module = module;
  return exports;
}

std::vector<Export> parse_plain_list(std::string_view text, const std::string& file) {
  std::vector<Export> exports;
  const auto in_name = [](char c) { return is_word(c) || contains(".?@$-", c); };
  for (const ExportEntry& entry : entries_of(text, '#')) {
    if (!std::ranges::all_of(entry.text, in_name) || entry.text.ends_with('.')) {
      entry.fail(file, "expected one name on each line, as NAME or MODULE.NAME");
    }
    exports.push_back({parse_api(entry.text, stem_of(file))});
  }
  return exports;
}

std::vector<Export> read_exports(const std::string& argument) {
  const std::size_t equals = exists(argument) ? std::string::npos : argument.find('=');
  const std::string file = argument.substr(equals + 1);
  const std::string start = is_file(file) ? Content::of_file(file).read(0, 512) : "";
  std::vector<Export> exports;
  if (start.starts_with("\x7f"
                        "ELF")) {
    exports = read_elf_exports(file);
  } else if (contains(start, '\0') || start.starts_with("!<arch>")) {
    throw Error(Diagnostic{.file = file,
                           .message = "not an ELF shared library, and not UTF-8 text; for a "
                                      "Windows DLL, give its .def or .spec file"});
  } else {
    const auto parse = ends_with_nocase(file, ".spec")  ? parse_spec
                       : ends_with_nocase(file, ".def") ? parse_def
                                                        : parse_plain_list;
    exports = parse(read_file(file), file);
  }
  if (equals == std::string::npos) return exports;
  for (Export& each : exports) each.api.module = argument.substr(0, equals);
  return exports;
}

}  // namespace assay::coverage
