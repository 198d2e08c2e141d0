#include "formats/ddtt/language/reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/text.hpp"

namespace assay::ddtt {
namespace {

// A file counts each time it is imported, since a few imports of imports can multiply without end.
constexpr std::size_t most_source_bytes = 16 * mebibyte;
constexpr std::size_t most_files = 10'000;
constexpr std::size_t deepest_import = 64;

// The name in the %NAME% that starts `text`; empty if there is none.
std::string_view variable_at(std::string_view text) {
  if (!consume(text, "%") || text.empty() || is_digit(text.front())) return {};
  const std::size_t length = std::ranges::find_if_not(text, is_word) - text.begin();
  return text.substr(length).starts_with('%') ? text.substr(0, length) : std::string_view{};
}

}  // namespace

std::optional<std::string> literal_of(const Text& text) {
  if (text.empty()) return "";
  if (text.size() > 1 || text[0].kind != Piece::Kind::literal) return std::nullopt;
  return text[0].name.text;
}

std::string missing_variable(std::string_view name) {
  return fmt::format("the environment variable {} is not set; for a plain %, write %%", name);
}

void Reader::read(const SourceFile& file, const Place& named_at, const Visit& visit) {
  std::string cycle;
  for (const SourceFile& each : reading_) {
    if (each->path == file->path || !cycle.empty()) cycle += each->name + " -> ";
  }
  if (!cycle.empty()) throw error_at(named_at, "an import cycle: " + cycle + file->name);
  bytes_ += file->text.size();
  if (bytes_ > most_source_bytes || ++files_ > most_files || reading_.size() > deepest_import) {
    std::string message =
        fmt::format("over the limit for a script with its imports: {}, {} files, {} deep",
                    size_text(most_source_bytes), most_files, deepest_import);
    if (named_at.file) throw error_at(named_at, message);
    throw Error(Diagnostic{.file = file->name, .message = std::move(message)});
  }
  reading_.push_back(file);
  paths_.insert(file->path);
  for (const Phrase& phrase : phrases_of(file)) visit(phrase);
  reading_.pop_back();
}

Name Reader::name(std::string_view text) {
  return {std::string(text), ids_.try_emplace(lower(text), ids_.size()).first->second};
}

Text Reader::text(std::string_view written, const Place& place) {
  Text pieces;
  const auto add = [&](std::string_view literal) {
    if (pieces.empty() || pieces.back().kind != Piece::Kind::literal) pieces.emplace_back();
    pieces.back().name.text += literal;
  };
  while (!written.empty()) {
    const std::string variable(variable_at(written));
    if (consume(written, "%%")) {
      add("%");
    } else if (consume(written, "$$(")) {
      add("$(");
    } else if (consume(written, "$(")) {
      const std::string_view keyword = written.substr(0, written.find(')'));
      if (keyword.size() == written.size() || !is_name(keyword)) {
        throw error_at(place, "expected $(KEYWORD); for a plain $(, write $$(");
      }
      pieces.push_back({Piece::Kind::keyword, name(keyword)});
      written.remove_prefix(keyword.size() + 1);
    } else if (variable.empty()) {
      add(written.substr(0, 1));
      written.remove_prefix(1);
    } else {
      if (const auto value = surroundings_.variable(variable)) {
        add(*value);
        bytes_ += value->size();
        if (bytes_ > 2 * most_source_bytes) throw error_at(place, "the variables are too long");
      } else {
        pieces.push_back({Piece::Kind::missing_variable, {variable}});
      }
      written.remove_prefix(variable.size() + 2);
    }
  }
  return pieces;
}

std::string Reader::fixed(std::string_view written, const Place& place) {
  const Text pieces = text(written, place);
  for (const Piece& piece : pieces) {
    if (piece.kind == Piece::Kind::literal) continue;
    throw error_at(place, piece.kind == Piece::Kind::keyword
                              ? "this is read before the run, when no keyword has a value"
                              : missing_variable(piece.name.text));
  }
  std::string result = literal_of(pieces).value_or("");
  if (result.empty()) throw error_at(place, "this cannot be empty");
  return result;
}

std::span<const Word> arguments_of(std::span<const Word> phrase, std::size_t count,
                                   std::string_view usage) {
  if (phrase.size() <= count) throw error_at(phrase[0].place, fmt::format("expected {}", usage));
  return phrase.subspan(1, count);
}

}  // namespace assay::ddtt
