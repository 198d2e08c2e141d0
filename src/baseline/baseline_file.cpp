#include "baseline/baseline_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <utility>
#include "model/verdict.hpp"

namespace assay {
namespace {

constexpr std::string_view flaky_word = "flaky";

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f'; }

bool is_cause(std::string_view word) {
  for (int cause = 1; !name_of(static_cast<Cause>(cause)).empty(); ++cause) {
    if (name_of(static_cast<Cause>(cause)) == word) return true;
  }
  return false;
}

// Takes the words of one line from its start. An Error gives just the cause.
class WordReader {
 public:
  explicit WordReader(std::string_view line) : rest_(trim(line)) {}

  bool at_end() const { return rest_.empty() || rest_.starts_with('#'); }
  std::string_view rest() const { return rest_; }

  std::string word() {
    std::string text = consume(rest_, "\"") ? quoted() : bare();
    if (!rest_.empty() && !is_space(rest_.front()))
      throw Error("a space must follow the closing quote");
    rest_ = trim_left(rest_);
    return text;
  }

 private:
  std::string bare() {
    std::string text(rest_.begin(), std::ranges::find_if(rest_, is_space));
    rest_.remove_prefix(text.size());
    return text;
  }

  std::string quoted() {
    std::string text;
    while (!consume(rest_, "\"")) {
      if (rest_.empty()) throw Error("a quote is not closed");
      if (consume(rest_, "\\x")) {
        text += escaped_byte();
        continue;
      }
      if (consume(rest_, "\\") && !rest_.starts_with('"') && !rest_.starts_with('\\'))
        throw Error(R"(a backslash must start \\, \" or \xNN)");
      text += rest_.front();
      rest_.remove_prefix(1);
    }
    return text;
  }

  char escaped_byte() {
    const std::string_view digits = rest_.substr(0, 2);
    unsigned char byte = 0;
    if (digits.size() != 2 ||
        std::from_chars(digits.data(), digits.data() + 2, byte, 16).ptr != digits.data() + 2)
      throw Error(R"(two hex digits must follow \x)");
    rest_.remove_prefix(2);
    return static_cast<char>(byte);
  }

  std::string_view rest_;
};

std::pair<BaselineKey, BaselineLine> parse_entry(std::string_view text) {
  for (const std::string_view mark : {"<<<<<<<", "=======", ">>>>>>>", "|||||||"}) {
    if (text.starts_with(mark)) throw Error("a merge has left its conflict here");
  }
  WordReader words(text);
  BaselineKey key{words.word()};
  if (words.rest().starts_with('[')) {
    const std::string variant = words.word();
    if (!variant.ends_with(']') || variant.size() < 3)
      throw Error("a variant is written as [NAME]");
    key.variant = variant.substr(1, variant.size() - 2);
  }
  BaselineLine line;
  while (!words.at_end()) {
    const bool is_bare = !words.rest().starts_with('"');
    std::string word = words.word();
    if (is_bare && equal_nocase(word, flaky_word)) {
      line.flaky = true;
    } else if (line.traits.empty() && !is_cause(lower(word))) {
      throw Error(fmt::format(
          R"(expected a cause, such as "check", or "flaky", not "{}"; an id with spaces needs quotes)",
          clip(word, 50)));
    } else if (!line.traits.empty() && is_bare) {
      throw Error(fmt::format(R"("{}" needs quotes; or start a comment with #)", clip(word, 50)));
    } else {
      line.traits.push_back(line.traits.empty() ? lower(word) : std::move(word));
    }
  }
  if (line.traits.empty() && !line.flaky)
    throw Error(R"(a cause, or "flaky", must follow the test's id)");
  line.comment = words.rest();
  return {std::move(key), std::move(line)};
}

std::string quoted_word(std::string_view word) {
  std::string text = "\"";
  for (const char c : word) {
    if (c == '"' || c == '\\') text += '\\';
    text +=
        is_control(c) ? fmt::format("\\x{:02x}", static_cast<unsigned char>(c)) : std::string(1, c);
  }
  return text + "\"";
}

std::string entry_text(const BaselineKey& key, const BaselineLine& line) {
  std::string text = baseline_word(key.id);
  if (!key.variant.empty()) text += fmt::format(" [{}]", key.variant);
  if (line.flaky) text += fmt::format("  {}", flaky_word);
  for (const std::string& trait : line.traits)
    text += "  " + (&trait == line.traits.data() ? trait : quoted_word(trait));
  return line.comment.empty() ? text : text + "  " + line.comment;
}

}  // namespace

std::string baseline_word(std::string_view word) {
  const bool is_plain =
      !word.empty() && !contains("#<=>|\xEF", word.front()) &&
      std::ranges::none_of(word, [](char c) { return c == ' ' || c == '"' || is_control(c); });
  return is_plain ? std::string(word) : quoted_word(word);
}

BaselineFile parse_baseline(std::string_view text, const std::string& name) {
  if (contains(text, '\0'))
    throw Error(Diagnostic{
        .file = name,
        .line =
            1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, text.find('\0')), '\n')),
        .message = "a baseline must be text in UTF-8, and this has null bytes, as UTF-16 does"});
  BaselineFile file{.crlf = contains(text, "\r\n")};
  Texts comments;
  std::size_t number = 0;
  for (const std::string_view raw : split_lines(without_bom(text))) {
    ++number;
    const std::string_view line = trim(raw);
    if (contains(line, '\r'))
      throw Error(name, number, clip(line, 200),
                  "its lines end in a bare CR; save it with LF or CRLF");
    if (line.starts_with('#')) {
      comments.emplace_back(line);
    } else if (line.empty() && file.lines.empty()) {
      std::ranges::move(std::exchange(comments, {}), std::back_inserter(file.head));
    } else if (!line.empty()) {
      try {
        auto [key, entry] = parse_entry(line);
        entry.above = std::exchange(comments, {});
        entry.number = number;
        if (const auto [known, is_new] = file.lines.try_emplace(std::move(key), std::move(entry));
            !is_new)
          throw Error(fmt::format("line {} is about this test too; keep one of them",
                                  known->second.number));
      } catch (const Error& error) {
        throw Error(name, number, clip(line, 200), error.what());
      }
    }
  }
  std::ranges::move(comments, std::back_inserter(file.lines.empty() ? file.head : file.foot));
  return file;
}

std::string baseline_text(const BaselineFile& file) {
  std::string text;
  const auto add = [&](std::string_view line) {
    text.append(line).append(file.crlf ? "\r\n" : "\n");
  };
  std::ranges::for_each(file.head, add);
  if (!file.head.empty()) add("");
  for (const auto& [key, line] : file.lines) {
    std::ranges::for_each(line.above, add);
    add(entry_text(key, line));
  }
  std::ranges::for_each(file.foot, add);
  return text;
}

}  // namespace assay
