#include "formats/cram/recognition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "formats/cram/cram_file.hpp"
#include "formats/script.hpp"
#include "match/regex.hpp"
#include "settings/core_keys.hpp"
#include "sys/content.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::cram {
namespace {

bool is_plainly_perl(std::string_view line) {
  static const Regex perl(
      R"(^(?:=(?:head\d|pod|over|item|begin|for|encoding|cut)\b|__(?:END|DATA)__\b|)"
      R"((?:use|no|require|package)\s+[\w:.]+\s*;|(?:use|require|package)\s+\w+::\w|)"
      R"((?:my|our|local)\s*\(?\s*[$@%]\w+\s*[=;,)]|(?:BEGIN|END|sub\s+\w+)\s*\{|)"
      R"((?:print|printf|say)\b.*(?:<<|1\.\.)))",
      Regex::Unit::byte);
  return perl.found_in(line);
}

// A sentence may end in a semicolon too.
bool may_be_perl(std::string_view line) {
  static const Regex statement(
      R"(^(?!#)(?:.*(?:["'`()$@=]|::).*|\w*|(?:use|no|exit)\s.*)[;{]\s*(?:#.*)?$|^\w+\(.*\)$|^(?!#).*<<[-~]?["']?\w+["']?$)",
      Regex::Unit::byte);
  return statement.found_in(line);
}

// Perl allows a space between a sigil and its name.
bool assigns_like_perl(std::string_view command) {
  static const Regex assignment(R"(^\$ +\w+ +=[ ~].*;$)", Regex::Unit::byte);
  return assignment.found_in(command);
}

bool is_utf16(std::string_view text) {
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
}

bool is_named_like_one(std::string_view path) { return ends_with_nocase(path, ".t"); }

// An empty file has nothing to go by, so it is what the others in its folder are.
bool lies_among_transcripts(const std::string& path) {
  bool any = false;
  for (const FolderEntry& entry : list_folder(std::string(folder_of(path)))) {
    if (entry.folder || entry.name.starts_with('.') || !is_named_like_one(entry.name)) continue;
    const std::string text = read_file(join(folder_of(path), entry.name));
    if (!text.empty() && !likeness_of(text).is_transcript()) return false;
    any = any || !text.empty();
  }
  return any;
}

}  // namespace

Likeness likeness_of(std::string_view text) {
  Likeness likeness;
  text = without_bom(text);
  likeness.is_program = text.starts_with("#!") || contains(text.substr(0, 512), '\0');
  for (std::size_t number = 1; !text.empty() && !likeness.is_program; ++number) {
    const std::string_view whole = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), whole.size() + 1));
    const std::string_view line = trim(whole).substr(0, 1000);
    bool doubtful = false;
    if (looks_like_command(whole)) {
      doubtful = !std::exchange(likeness.has_commands, true) && assigns_like_perl(line);
    } else if (!likeness.has_commands ||
               indent_of(whole) == 0) {  // else a command may have printed it
      likeness.is_program = is_plainly_perl(line);
      doubtful = may_be_perl(line);
    }
    if (doubtful && likeness.doubtful_line == 0) likeness.doubtful_line = number;
  }
  return likeness;
}

bool is_transcript(const Test& file, std::string_view head, const Warn& warn) try {
  if (!is_named_like_one(file.path) || !core_keys.command.of(file).empty() ||
      (!is_utf16(head) && likeness_of(head).is_program))
    return false;
  std::string text = Content::of_file(file.path).read(0, largest_read_file);
  // One that is saved in these ways is found too, so that it fails with its cause.
  if (is_utf16(text)) {
    std::erase(text, '\0');
    text.erase(0, 2);
  }
  if (!contains(text, '\n')) std::ranges::replace(text, '\r', '\n');
  if (text.empty()) return lies_among_transcripts(file.path);
  const Likeness likeness = likeness_of(text);
  if (likeness.has_commands && !likeness.is_program && likeness.doubtful_line != 0) {
    warn(fmt::format(
        R"({}:{}: this line may be Perl, so the file is not run as a cram transcript; format = "cram" or "tap" in assay.toml settles it)",
        shown_path(file.path), likeness.doubtful_line));
  }
  return likeness.is_transcript();
} catch (const Error&) {
  return false;  // it fails when it is run
}

bool is_hidden_transcript(const std::string& path) try {
  if (!is_named_like_one(path)) return false;
  const Likeness likeness = likeness_of(read_file(path));
  return !likeness.is_program && likeness.doubtful_line == 0 && lies_among_transcripts(path);
} catch (const Error&) {
  return false;
}

}  // namespace assay::cram
