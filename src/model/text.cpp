#include "model/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace assay {
namespace {

char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replace = diagonal + (lower_letter(letter) == lower_letter(b[j]) ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replace, row[j] + 1, diagonal + 1});
    }
  }
  return row.back();
}

}  // namespace

bool consume_nocase(std::string_view& text, std::string_view prefix) {
  if (!equal_nocase(text.substr(0, prefix.size()), prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string lower(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lower_letter);
  return result;
}

bool equal_nocase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower_letter, lower_letter);
}

bool ends_with_nocase(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() &&
         equal_nocase(text.substr(text.size() - suffix.size()), suffix);
}

std::vector<std::string_view> split_lines(std::string_view text, std::size_t most) {
  std::vector<std::string_view> lines;
  lines.reserve(std::min(text.size() / 16, most));  // pages that stay untouched cost nothing
  while (!text.empty() && lines.size() < most) {
    const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return lines;
}

std::vector<std::string_view> split_words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  std::size_t start = text.find_first_not_of(separators);
  while (start != std::string_view::npos) {
    const std::size_t end = text.find_first_of(separators, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return words;
}

std::string clip(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string(text);
  while (limit > 0 && is_utf8_continuation(text[limit])) --limit;
  return fmt::format("{}…", text.substr(0, limit));
}

std::size_t characters_in(std::string_view text) {
  return text.size() - std::ranges::count_if(text, is_utf8_continuation);
}

std::string replace_all(std::string_view text, std::string_view part, std::string_view with) {
  std::string result;
  for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part)) {
    result.append(text.substr(0, at)).append(with);
    text.remove_prefix(at + part.size());
  }
  return result += text;
}

std::uint32_t stable_hash(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  return hash;
}

std::string count_of(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string size_text(std::uint64_t bytes) {
  const auto in = [bytes](std::uint64_t unit, std::string_view name) {
    return fmt::format("{:.4g} {}", static_cast<double>(bytes) / static_cast<double>(unit), name);
  };
  if (bytes >= gibibyte) return in(gibibyte, "GiB");
  if (bytes >= mebibyte) return in(mebibyte, "MiB");
  if (bytes >= kibibyte) return in(kibibyte, "KiB");
  return count_of(bytes, "byte");
}

std::string shell_quote(std::string_view word) {
  const auto plain = [](char c) { return is_word(c) || contains("-+./:,@%", c); };
  if (!word.empty() && std::ranges::all_of(word, plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) {
    if (c == '\'') quoted += R"('\')";
    quoted += c;
  }
  return quoted + "'";
}

Nearest nearest(std::string_view word, std::span<const std::string_view> candidates) {
  Nearest best;
  for (const std::string_view candidate : candidates) {
    const std::size_t distance = edit_distance(word, candidate);
    if (distance < best.distance) best = {candidate, distance};
  }
  return best;
}

}  // namespace assay
