#include "formats/ddtt/language/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/text.hpp"

namespace assay::ddtt {
namespace {

constexpr char control_z = '\x1a';

class Lexer {
 public:
  explicit Lexer(const SourceFile& file) : file_(file) {}

  std::vector<Phrase> run() && {
    std::string_view rest = without_bom(file_->text);
    while (!rest.empty() && (rest.back() == control_z || is_space(rest.back()))) {
      rest.remove_suffix(1);
    }
    // A lone CR ends a line too, or an opening comment would swallow a whole old Macintosh file.
    while (!rest.empty()) {
      const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
      rest.remove_prefix(line.size());
      consume(rest, "\r");
      consume(rest, "\n");
      ++line_;
      add_line(line);
    }
    end_phrase();
    return std::move(phrases_);
  }

 private:
  Place place_of(const char& c) const {
    return {file_, line_, static_cast<std::size_t>(&c - file_->text.data()), 1};
  }

  void add_line(std::string_view line) {
    if (const std::size_t nul = line.find('\0'); nul != std::string_view::npos) {
      throw Error(Diagnostic{.file = file_->name,
                             .line = line_,
                             .message = "a NUL byte: if this is UTF-16 text, save it as UTF-8"});
    }
    if (line.starts_with('*') && !quote_) return;
    line = trim(line);
    const bool continued = line.ends_with('\\');
    if (continued) line.remove_suffix(1);
    for (std::size_t i = 0; i < line.size(); ++i) {
      const bool doubled = quote_ && line.substr(i).starts_with(R"("")");
      add(line[doubled ? ++i : i], doubled);
    }
    if (!continued) {
      end_phrase();
    } else if (!quote_) {
      end_word();
    }
  }

  void add(const char& c, bool literal) {
    if (!quote_ && is_space(c)) return end_word();
    if (!quote_ && c == control_z) throw error_at(place_of(c), "text follows this Ctrl-Z");
    if (!word_) {
      word_ = Word{.place = place_of(c), .quoted = c == '"'};
      had_quote_ = false;
    }
    if (word_->place.line == line_) {
      word_->place.length = &c - file_->text.data() - word_->place.offset + 1;
    }
    if (c == '"' && !literal) {
      quote_ = quote_ ? std::nullopt : std::optional(place_of(c));
      had_quote_ = true;
      return;
    }
    if (c == '=' && !had_quote_ && !word_->has_value()) word_->equals = word_->text.size();
    word_->text += c;
  }

  void end_word() {
    if (!word_) return;
    if (word_->equals == 0) throw error_at(word_->place, "write KEYWORD=VALUE without spaces");
    if (word_->text.starts_with('*') && !word_->quoted) {
      throw error_at(word_->place, "a comment's * must be the first character of its line");
    }
    if (std::exchange(fresh_, false) || word_->is_directive()) {
      if (word_->has_value()) {
        throw error_at(word_->place,
                       "a statement cannot start with KEYWORD=VALUE; to continue "
                       "one, end the line right above with \\");
      }
      phrases_.emplace_back();
    }
    phrases_.back().push_back(*std::exchange(word_, std::nullopt));
  }

  void end_phrase() {
    if (quote_) throw error_at(*quote_, "this quote is never closed");
    end_word();
    fresh_ = true;
  }

  const SourceFile& file_;
  std::vector<Phrase> phrases_;
  std::optional<Word> word_;
  std::optional<Place> quote_;  // the one that is open
  std::size_t line_ = 0;
  bool had_quote_ = false;
  bool fresh_ = true;  // the next word starts a phrase
};

}  // namespace

std::string to_string(const Place& place) {
  return fmt::format("{}:{}", place.file->name, place.line);
}

Error error_at(const Place& place, std::string_view message) {
  const std::string_view text = place.file->text;
  const std::size_t start = text.substr(0, place.offset).find_last_of("\r\n") + 1;
  const std::string_view line =
      text.substr(start, text.find_first_of("\r\n", place.offset) - start);
  return Error(
      Diagnostic{.file = place.file->name,
                 .line = place.line,
                 .column = characters_in(without_bom(line.substr(0, place.offset - start))) + 1,
                 .length = characters_in(text.substr(place.offset, place.length)),
                 .source = clip(without_bom(line), 400),
                 .message = clip(message, 2000)});
}

Place Word::value_place() const {
  const std::size_t skipped = std::min(equals + 1, place.length - 1);
  return {place.file, place.line, place.offset + skipped, place.length - skipped};
}

std::vector<Phrase> phrases_of(const SourceFile& file) { return Lexer(file).run(); }

bool is_name(std::string_view text) {
  consume(text, "$");
  return !text.empty() && text.size() <= 200 && std::ranges::all_of(text, is_word);
}

std::string suggestion(std::string_view word, std::span<const std::string_view> names) {
  const Nearest guess = nearest(word.substr(0, 200), names);
  const bool near = guess.distance <= 2 && guess.distance < word.size();
  return near ? fmt::format("; is it {}?", guess.word) : "";
}

}  // namespace assay::ddtt
