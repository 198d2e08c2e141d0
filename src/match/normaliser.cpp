#include "match/normaliser.hpp"

namespace assay {

Normaliser::Normaliser(const MatchRules& rules) : exact_line_ends_(rules.exact_line_ends) {
  for (const ScrubRule& rule : rules.scrub) scrub_.emplace_back(Regex(rule.pattern), rule.with);
}

std::string_view Normaliser::apply(std::string_view line, std::string& storage) const {
  if (line.empty()) return line;
  const std::string_view original = chomp(line);
  std::string_view line_end = line.substr(original.size());
  bool changed = line_end.size() == 2 && !exact_line_ends_;
  if (changed) line_end = "\n";
  std::string_view body = original;
  for (const auto& [regex, with] : scrub_) {
    if (!regex.found_in(body)) continue;
    storage = regex.replace_all(body, with);
    body = storage;
    changed = true;
  }
  if (!changed) return line;
  if (body.data() == original.data()) storage = original;
  return storage += line_end;
}

std::string Normaliser::restyle(std::string_view line, std::string_view line_end) const {
  std::string storage;
  return with_end(std::string(apply(line, storage)), line_end);
}

std::string Normaliser::with_end(std::string line, std::string_view line_end) const {
  if (exact_line_ends_ || !line.ends_with('\n')) return line;
  // A CR that is part of the line's text must not become half of its end.
  return line.replace(line.size() - 1, 1, line.ends_with("\r\n") ? "\r\n" : line_end);
}

std::size_t forgiven_bom(const Content& expected, const Content& actual, const MatchRules& rules) {
  const auto has_bom = [](const Content& content) {
    return content.read(0, byte_order_mark.size()) == byte_order_mark;
  };
  const bool forgiven = !rules.exact_line_ends && has_bom(expected) && !has_bom(actual);
  return forgiven ? byte_order_mark.size() : 0;
}

Lines::Lines(std::string text, std::size_t most)
    : text_(std::move(text)), lines_(split_lines(text_, most)) {
  if (!lines_.empty()) text_.resize(lines_.back().end() - text_.data());
}

void Lines::transform(
    const std::function<std::string_view(std::string_view, std::string&)>& change) {
  std::string storage;
  for (std::string_view& line : lines_) {
    const std::string_view result = change(line, storage);
    if (result.data() != line.data()) line = changed_.emplace_back(result);
  }
}

void Lines::normalise(const Normaliser& normaliser) {
  if (!normaliser.may_change(text_)) return;
  transform(
      [&](std::string_view line, std::string& storage) { return normaliser.apply(line, storage); });
}

}  // namespace assay
