#include "formats/list/line.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "match/sound.hpp"
#include "sys/path.hpp"

namespace assay::list {
namespace {

bool is_name_character(char c) { return is_word(c) || contains("-+.", c) || (c & 0x80) != 0; }

std::string name_of_line(const ListLine& line) {
  std::string word(stem_of(line.answer.empty() ? program_of(line.command).text : line.answer));
  std::ranges::replace_if(word, std::not_fn(is_name_character), '_');
  return fmt::format("{}-{:06x}", word.size() > 60 ? "line" : word,
                     stable_hash(line.command + "\t" + line.answer) >> 8);
}

}  // namespace

ShellWord program_of(std::string_view command) {
  for (const ShellWord& word : shell_words(command)) {
    const auto after_name = std::ranges::find_if_not(word.text, is_word);
    if (!word.is_operator && (after_name == word.text.end() || *after_name != '=')) return word;
  }
  return {};
}

bool names_file(std::string_view command, std::string_view name, bool prefix) {
  for (std::size_t at = command.find(name); at != std::string_view::npos;
       at = command.find(name, at + 1)) {
    std::string_view before = command.substr(0, at);
    const std::string_view after = command.substr(at + name.size());
    if (before.ends_with("./")) before.remove_suffix(2);
    const bool starts =
        before.empty() || (!is_name_character(before.back()) && before.back() != '/');
    if (starts && (prefix || after.empty() || !is_name_character(after.front()))) return true;
  }
  return false;
}

ListLine parse_line(std::string_view text) {
  text = trim(text);
  if (const std::size_t tab = text.rfind('\t'); tab != std::string_view::npos) {
    return {std::string(trim(text.substr(0, tab))), std::string(trim(text.substr(tab)))};
  }
  const std::vector<ShellWord> words = shell_words(text);
  for (std::size_t i = words.size(); i-- > 1;) {
    if (words[i - 1].text == "-a" && has_audio_extension(words[i].text))
      return {std::string(text), words[i].text, true};
  }
  return {std::string(text)};
}

std::vector<ContainerEntry> parse_list(std::string_view text, const std::string& file,
                                       const std::string& shown) {
  std::vector<ContainerEntry> entries;
  std::map<std::string, std::size_t> uses;
  std::size_t number = 0;
  for (std::string_view line : split_lines(without_bom(text))) {
    ++number;
    if (contains(line, '\0'))
      throw Error(shown, number, "", "it has a NUL byte; save the list as UTF-8");
    line = trim(line);
    if (contains(line, '\r'))
      throw Error(shown, number, line, "it has a bare CR; save the list with LF or CRLF line ends");
    if (line.empty() || line.starts_with('#')) continue;
    std::string name = name_of_line(parse_line(line));
    if (const std::size_t use = ++uses[name]; use > 1) name += fmt::format("-{}", use);
    entries.push_back({file, name, number, std::string(line), name.substr(0, name.rfind('-'))});
  }
  return entries;
}

}  // namespace assay::list
