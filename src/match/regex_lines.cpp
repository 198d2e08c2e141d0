#include "match/regex_lines.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "match/allowance.hpp"
#include "match/console.hpp"
#include "match/likeness.hpp"
#include "match/line_reader.hpp"

namespace assay {
namespace {

constexpr std::uint64_t largest_regex_reference = 64 * mebibyte;

// One way to read the output so far: it waits at a pattern.
struct Reading {
  static constexpr std::size_t remembered = 12;

  std::size_t pattern = 0;
  // The line at which it reached each of the last patterns, by the pattern's number.
  std::array<std::uint64_t, remembered> reached{};

  Reading next(std::uint64_t line) const {
    Reading result = *this;
    result.reached[++result.pattern % remembered] = line;
    return result;
  }
};

// All readings that are still alive, in the order of their patterns.
class Readings {
 public:
  explicit Readings(std::span<const LinePattern> patterns) : patterns_(patterns) {
    add({});
    advance();
  }

  // False if none can take the line.
  bool take(std::string_view line) {
    RegexAllowance::require_left();
    next_.clear();
    ++line_;
    for (const Reading& reading : alive_) {
      if (reading.pattern == patterns_.size()) continue;
      const LinePattern& pattern = patterns_[reading.pattern];
      if (pattern.matches(line)) add(pattern.repeats ? reading : reading.next(line_));
    }
    advance();
    return !alive_.empty();
  }

  RegexWalk result() const {
    const Reading& best = furthest_;
    RegexWalk walk{!alive_.empty() && alive_.back().pattern == patterns_.size(), best.pattern,
                   furthest_line_};
    const auto reached = [&](std::size_t pattern) {
      return best.reached[pattern % Reading::remembered];
    };
    for (std::size_t i = best.pattern - std::min(best.pattern, Reading::remembered - 1);
         i < best.pattern; ++i) {
      walk.trail.push_back({i, reached(i), reached(i + 1) - reached(i)});
    }
    return walk;
  }

 private:
  void advance() {
    alive_.swap(next_);
    if (alive_.empty() || alive_.back().pattern < furthest_.pattern) return;
    furthest_ = alive_.back();
    furthest_line_ = line_;
  }

  // With those that follow from it, since a repeating pattern may take no line at all.
  void add(Reading reading) {
    while (true) {
      const bool at_end = reading.pattern == patterns_.size();
      if (!next_.empty() && next_.back().pattern >= reading.pattern) return;
      // Whatever an earlier reading could still do, this one can wait for.
      if (!at_end && patterns_[reading.pattern].takes_anything()) next_.clear();
      next_.push_back(reading);
      if (at_end || !patterns_[reading.pattern].repeats) return;
      reading = reading.next(line_);
    }
  }

  std::span<const LinePattern> patterns_;
  std::vector<Reading> alive_;
  std::vector<Reading> next_;
  std::uint64_t line_ = 0;
  Reading furthest_;
  std::uint64_t furthest_line_ = 0;
};

}  // namespace

bool LinePattern::matches(std::string_view line) const {
  return regex ? regex->matches_all(line) : takes_anything() || line == literal;
}

RegexLines::RegexLines(const Content& reference, std::string name, const MatchRules& rules)
    : name_(std::move(name)), rules_(rules) {
  if (reference.size() > largest_regex_reference) {
    throw Error(fmt::format("{}: regex lines are limited to {}", name_,
                            size_text(largest_regex_reference)));
  }
  const std::string text = reference.read(0, reference.size());
  if (rules.console) {
    for (const ConsoleLine& line : console_lines(text)) add(line.text, line.number);
    return;
  }
  std::size_t number = 0;
  for (const std::string_view line : split_lines(without_bom(text))) add(chomp(line), ++number);
}

void RegexLines::add(std::string_view text, std::size_t number) {
  LinePattern pattern{.text = rules_.loose_spaces ? squeezed(text) : std::string(text),
                      .number = number};
  std::string_view source = pattern.text;
  pattern.repeats = consume(source, any_lines_mark);
  std::string_view rest = source;
  while (!rest.empty()) {
    // `accept` writes these two in lines of plain text.
    if (consume(rest, "(?:)")) continue;
    if (consume(rest, "\\r")) {
      pattern.literal += '\r';
      continue;
    }
    if (contains("^$.|?*+()[{", rest.front())) break;
    if (rest.front() == '\\' && (rest.size() == 1 || is_word(rest[1]))) break;
    consume(rest, "\\");
    pattern.literal += rest.front();
    rest.remove_prefix(1);
  }
  try {
    if (!rest.empty()) pattern.regex = Regex::of_python(source);
  } catch (const Error& error) {
    throw Error(name_, number, text, error.what());
  }
  patterns_.push_back(std::move(pattern));
}

void RegexLines::for_each_line(const Content& output,
                               const std::function<bool(std::string_view)>& visit) const {
  std::optional<Content> tidy;
  if (rules_.console) tidy.emplace(tidy_console(output.read(0, output.size())));
  const Content& text = tidy ? *tidy : output;
  const Normaliser normaliser(rules_);
  std::string storage;
  LineReader reader(text, 0);
  for (std::string_view line = reader.next(); !line.empty(); line = reader.next()) {
    line = normaliser.apply(line, storage);
    if (line.ends_with('\n')) line.remove_suffix(1);
    if (!(rules_.loose_spaces ? visit(squeezed(line)) : visit(line))) return;
  }
  if (reader.offset() < text.size()) {
    throw Error(fmt::format("a line of the output is over the limit of {} for regex lines",
                            size_text(longest_line)));
  }
}

RegexWalk RegexLines::walk(const Content& output) const {
  Readings readings(patterns_);
  for_each_line(output, [&](std::string_view line) { return readings.take(line); });
  return readings.result();
}

}  // namespace assay
