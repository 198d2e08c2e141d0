#include "match/patch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "match/line_diff.hpp"
#include "model/diagnostic.hpp"

namespace assay {
namespace {

// In looking for hunks that have moved.
constexpr std::uint64_t most_compared_lines = 200'000'000;

struct LineRange {
  std::uint64_t first = 0;
  std::uint64_t count = 1;
};

std::optional<LineRange> consume_range(std::string_view& text, std::string_view lead) {
  if (!consume(text, lead)) return std::nullopt;
  const auto first = consume_number(text);
  if (!first) return std::nullopt;
  const auto count = consume(text, ",") ? consume_number(text) : 1;
  if (!count || (*first == 0 && *count != 0)) return std::nullopt;
  return LineRange{*first, *count};
}

class PatchParser {
 public:
  PatchParser(std::string_view text, std::string file)
      : lines_(split_lines(without_bom(text))), patch_{.file = std::move(file)} {}

  Patch parse() {
    skip_blank_lines();
    if (at_end()) return std::move(patch_);
    const std::size_t first = next_;
    while (!at_end() && !at_header()) ++next_;
    if (at_end()) fail(first, R"(not a unified diff: no line starts with "@@"; use diff -u)");
    while (!at_end() && at_header()) {
      patch_.hunks.push_back(parse_hunk());
      skip_blank_lines();
    }
    // "-- " opens the signature of `git format-patch`.
    if (!at_end() && chomp(lines_[next_]) != "-- ") fail_on_extra_line();
    return std::move(patch_);
  }

 private:
  bool at_end() const { return next_ == lines_.size(); }
  bool at_header() const { return lines_[next_].starts_with("@@"); }

  void skip_blank_lines() {
    while (!at_end() && trim(lines_[next_]).empty()) ++next_;
  }

  [[noreturn]] void fail(std::size_t index, std::string message) const {
    throw Error(patch_.file, index + 1, lines_[index], std::move(message));
  }

  [[noreturn]] void fail_on_extra_line() const {
    const std::string_view line = lines_[next_];
    if (line.starts_with("--- ") || line.starts_with("diff ")) {
      fail(next_, "the diff goes on to a second file; it must change one only");
    }
    fail(next_, fmt::format("this line is in no hunk: the one at line {} has already ended",
                            patch_.hunks.back().header_line));
  }

  PatchHunk parse_hunk() {
    const std::size_t header = next_++;
    std::string_view rest = lines_[header];
    auto old_range = consume_range(rest, "@@ -");
    auto new_range = consume_range(rest, " +");
    if (!old_range || !new_range || !rest.starts_with(" @@")) {
      fail(header, R"(damaged hunk header: it should read "@@ -LINE,COUNT +LINE,COUNT @@")");
    }
    // A CR after the header means that the whole patch was converted, as `patch` also assumes.
    const bool converted = lines_[header].ends_with("\r\n");
    PatchHunk hunk{.old_begin = old_range->first - (old_range->count == 0 ? 0 : 1),
                   .header_line = header + 1};
    while (old_range->count > 0 || new_range->count > 0) {
      if (at_end() || at_header()) fail(header, "the hunk has fewer lines than its header says");
      PatchLine line = parse_line(converted);
      if ((line.mark != '+' && old_range->count-- == 0) ||
          (line.mark != '-' && new_range->count-- == 0)) {
        fail(line.number - 1, fmt::format("the hunk has more lines than its header at line {} says",
                                          hunk.header_line));
      }
      hunk.lines.push_back(std::move(line));
    }
    return hunk;
  }

  PatchLine parse_line(bool converted) {
    const std::string_view raw = lines_[next_];
    // Editors strip the space from an empty line of context.
    const bool bare = chomp(raw).empty();
    if (!bare && !contains(" -+", raw.front())) {
      fail(next_, R"(a line of a hunk must start with a space, "-" or "+")");
    }
    const std::string_view text = bare ? raw : raw.substr(1);
    PatchLine line{.mark = bare ? ' ' : raw.front(), .number = ++next_};
    line.text =
        converted || !text.ends_with('\n') ? fmt::format("{}\n", chomp(text)) : std::string(text);
    if (!at_end() && lines_[next_].starts_with('\\')) {  // "\ No newline at end of file"
      line.text.pop_back();
      ++next_;
    }
    return line;
  }

  std::vector<std::string_view> lines_;
  std::size_t next_ = 0;
  Patch patch_;
};

class HunkFinder {
 public:
  HunkFinder(LineSpan original, bool exact) : original_(original), exact_(exact) {}

  // The first line of the hunk that does not fit if it starts at `place`, which is left there.
  const PatchLine* misfit(const PatchHunk& hunk, std::size_t& place) const {
    for (const PatchLine& line : hunk.lines) {
      if (line.mark == '+') continue;
      ++compared_;
      if (place >= original_.size() || !same(line.text, place)) return &line;
      ++place;
    }
    return nullptr;
  }

  // The place from `earliest` on, nearest to `guess`, where the hunk fits.
  std::optional<std::size_t> find(const PatchHunk& hunk, std::size_t guess,
                                  std::size_t earliest) const {
    const auto fits = [&](std::size_t place) {
      return place >= earliest && place <= original_.size() && misfit(hunk, place) == nullptr;
    };
    if (fits(guess)) return guess;
    // With no old lines to look for, it would fit anywhere.
    const auto is_old = [](const PatchLine& line) { return line.mark != '+'; };
    if (std::ranges::none_of(hunk.lines, is_old)) return std::nullopt;
    guess = std::min(guess, original_.size());
    for (std::size_t distance = 0; distance <= original_.size() && !is_exhausted(); ++distance) {
      if (fits(guess + distance)) return guess + distance;
      if (distance <= guess && fits(guess - distance)) return guess - distance;
    }
    return std::nullopt;
  }

  bool is_exhausted() const { return compared_ > most_compared_lines; }

 private:
  bool same(std::string_view line, std::size_t place) const {
    const std::string_view other = original_[place];
    if (exact_) return line == other;
    return chomp(place == 0 ? without_bom(line) : line) == chomp(other) &&
           line.ends_with('\n') == other.ends_with('\n');
  }

  LineSpan original_;
  bool exact_;
  mutable std::uint64_t compared_ = 0;
};

[[noreturn]] void fail_to_apply(const Patch& patch, const PatchHunk& hunk, const HunkFinder& finder,
                                LineSpan original, std::string_view name) {
  std::size_t place = hunk.old_begin;
  const PatchLine* line = finder.misfit(hunk, place);
  std::string reason = "the hunk overlaps the one before it";
  if (place > original.size() || (line != nullptr && place == original.size())) {
    reason = fmt::format("that has only {}", count_of(original.size(), "line"));
  } else if (line != nullptr) {
    reason = fmt::format("its line {} is {:?}", place + 1, clip(original[place], 80));
  }
  if (finder.is_exhausted())
    reason += fmt::format(", and the search for it ended at the limit of {} compared lines",
                          most_compared_lines);
  throw Error(patch.file, line != nullptr ? line->number : hunk.header_line,
              line != nullptr ? line->mark + line->text : "",
              fmt::format("does not apply to {}: {}", name, reason));
}

}  // namespace

Patch parse_patch(std::string_view text, std::string file) {
  return PatchParser(text, std::move(file)).parse();
}

std::string apply_patch(const Patch& patch, std::string_view original,
                        std::string_view original_name, const MatchRules& rules) {
  const bool bom = !rules.exact_line_ends && consume(original, byte_order_mark);
  const std::vector<std::string_view> lines = split_lines(original);
  const HunkFinder finder(lines, rules.exact_line_ends);
  std::string result;
  std::size_t done = 0;
  std::size_t drift = 0;  // how far the hunk before had moved; wraps around for "up"
  for (const PatchHunk& hunk : patch.hunks) {
    const auto place = finder.find(hunk, hunk.old_begin + drift, done);
    if (!place) fail_to_apply(patch, hunk, finder, lines, original_name);
    drift = *place - hunk.old_begin;
    while (done < *place) result += lines[done++];
    for (const PatchLine& line : hunk.lines) {
      if (line.mark == '+') result += line.text;
      if (line.mark == ' ') result += lines[done];
      if (line.mark != '+') ++done;
    }
  }
  while (done < lines.size()) result += lines[done++];
  if (bom && !result.starts_with(byte_order_mark)) result.insert(0, byte_order_mark);
  return result;
}

}  // namespace assay
