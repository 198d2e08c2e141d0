// The method is Myers's "An O(ND) Difference Algorithm and Its Variations".
#include "match/line_diff.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>

namespace assay {
namespace {

// The lines of one text that the other has too, as numbers that are equal where the lines are.
// The rest can be in no match, so a wholly changed text costs no search at all.
struct SharedLines {
  std::vector<std::uint32_t> ids;
  std::vector<std::uint32_t> places;

  explicit SharedLines(std::size_t most) {
    ids.reserve(most);
    places.reserve(most);
  }

  void add(std::uint32_t id, std::size_t place) {
    ids.push_back(id);
    places.push_back(static_cast<std::uint32_t>(place));
  }
};

// Gives each distinct line an id: the place where it first stands. A slot holds that place and some
// bits of the hash, so that a probe seldom has to look at another line's text.
class LineIds {
 public:
  static constexpr std::uint32_t none = UINT32_MAX;

  explicit LineIds(LineSpan lines)
      : lines_(lines),
        table_(std::bit_ceil(2 * lines.size() + 1), none),
        place_mask_(static_cast<std::uint32_t>(table_.size() - 1)) {
    ids_.reserve(lines.size());
    for (std::uint32_t place = 0; place < lines.size(); ++place) {
      const auto [slot, tag] = probe(lines[place]);
      if (table_[slot] == none) table_[slot] = tag | place;
      ids_.push_back(table_[slot] & place_mask_);
    }
  }

  std::uint32_t at(std::size_t place) const { return ids_[place]; }

  std::uint32_t find(std::string_view line) const {
    const std::uint32_t entry = table_[probe(line).first];
    return entry == none ? none : entry & place_mask_;
  }

 private:
  std::pair<std::size_t, std::uint32_t> probe(std::string_view line) const {
    const std::size_t hash = std::hash<std::string_view>{}(line);
    const std::uint32_t tag = static_cast<std::uint32_t>(hash) & ~place_mask_;
    for (std::size_t slot = hash & place_mask_;; slot = (slot + 1) & place_mask_) {
      const std::uint32_t entry = table_[slot];
      if (entry == none || ((entry & ~place_mask_) == tag && lines_[entry & place_mask_] == line)) {
        return {slot, tag};
      }
    }
  }

  LineSpan lines_;
  std::vector<std::uint32_t> table_;
  std::uint32_t place_mask_;
  std::vector<std::uint32_t> ids_;
};

std::pair<SharedLines, SharedLines> shared_lines(LineSpan old_lines, LineSpan new_lines) {
  const LineIds old_ids(old_lines);
  std::pair shared{SharedLines(old_lines.size()), SharedLines(new_lines.size())};
  std::vector<bool> in_new(old_lines.size());
  // Most lines follow the same line as before, which saves hashing them.
  for (std::size_t i = 0, guess = 0; i < new_lines.size(); ++i, ++guess) {
    const bool guessed = guess < old_lines.size() && old_lines[guess] == new_lines[i];
    const std::uint32_t id = guessed ? old_ids.at(guess) : old_ids.find(new_lines[i]);
    if (id == LineIds::none) continue;
    if (!guessed) guess = id;
    in_new[id] = true;
    shared.second.add(id, i);
  }
  for (std::size_t i = 0; i < old_lines.size(); ++i) {
    if (in_new[old_ids.at(i)]) shared.first.add(old_ids.at(i), i);
  }
  return shared;
}

// The furthest points that a search from one corner reaches with a given number of edits.
template <typename Items, bool Backward>
class Frontier {
 public:
  Frontier(Items a, Items b, int most_edits)
      : a_(a),
        b_(b),
        width_(static_cast<int>(a.size())),
        height_(static_cast<int>(b.size())),
        centre_(std::min(most_edits, width_ + height_) + 1),
        furthest_(2 * centre_ + 1, -1) {}

  // How far along `a` diagonal k has come, counted from this corner; -1 if it was not reached.
  int at(int k) const { return std::abs(k) < centre_ ? furthest_[centre_ + k] : -1; }

  // Where on diagonal k one more edit of each kind leads; -1 if it cannot be made.
  int after_removal(int k) const {
    return at(k - 1) >= 0 && at(k - 1) < width_ ? at(k - 1) + 1 : -1;
  }
  int after_insertion(int k) const { return at(k + 1) - k <= height_ ? at(k + 1) : -1; }

  // Allows diagonal k one more edit.
  int advance(int k, int edits) {
    int x = std::max({edits == 0 ? 0 : at(k), after_removal(k), after_insertion(k)});
    if (x < 0) return x;
    while (x < width_ && x - k < height_ && same(x, x - k)) ++x;
    return furthest_[centre_ + k] = x;
  }

 private:
  bool same(int x, int y) const {
    return Backward ? a_[width_ - 1 - x] == b_[height_ - 1 - y] : a_[x] == b_[y];
  }

  Items a_;
  Items b_;
  int width_;
  int height_;
  int centre_;
  std::vector<int> furthest_;
};

using Forward = Frontier<LineSpan, false>;

// Walks back from diagonal k. `trail` holds the frontier before each edit.
std::vector<Edit> edits_along(std::span<const Forward> trail, int k) {
  std::vector<Edit> edits;
  for (; !trail.empty(); trail = trail.first(trail.size() - 1)) {
    const Forward& before = trail.back();
    const bool removes = before.after_removal(k) > before.after_insertion(k);
    const int x = std::max(before.after_removal(k), before.after_insertion(k));
    const auto old_end = static_cast<std::size_t>(x);
    const auto new_end = static_cast<std::size_t>(x - k);
    if (edits.empty() || edits.back().old_begin != old_end) {
      edits.push_back({old_end, old_end, new_end, new_end});
    }
    --(removes ? edits.back().old_begin : edits.back().new_begin);
    k += removes ? -1 : 1;
  }
  std::ranges::reverse(edits);
  return edits;
}

// One pass over the lines themselves, which finds a few changes sooner than numbering them would.
std::optional<std::vector<Edit>> few_edits(LineSpan old_lines, LineSpan new_lines) {
  constexpr int most_edits = 64;
  const int width = static_cast<int>(old_lines.size());
  const int last_diagonal = width - static_cast<int>(new_lines.size());
  Forward forward(old_lines, new_lines, most_edits);
  std::vector<Forward> trail;
  for (int edits = 0; edits <= most_edits; ++edits) {
    for (int k = -edits; k <= edits; k += 2) forward.advance(k, edits);
    if (forward.at(last_diagonal) == width) return edits_along(trail, last_diagonal);
    trail.push_back(forward);
  }
  return std::nullopt;
}

using Ids = std::span<const std::uint32_t>;

struct Midpoint {
  int x = 0;
  int y = 0;
};

// For two texts that differ at both ends: a point on a shortest path, or the furthest that a
// bounded search reached.
Midpoint midpoint(Ids a, Ids b) {
  constexpr int most_edits = 1024;
  Frontier<Ids, false> forward(a, b, most_edits);
  Frontier<Ids, true> backward(a, b, most_edits);
  const int width = static_cast<int>(a.size());
  const int height = static_cast<int>(b.size());
  const int delta = width - height;
  Midpoint best;
  for (int edits = 0; edits <= most_edits; ++edits) {
    for (int k = -edits; k <= edits; k += 2) {
      const int x = forward.advance(k, edits);
      if (x < 0) continue;
      const int other = backward.at(delta - k);
      if (other >= 0 && x + other >= width) return {x, x - k};
      if (2 * x - k > best.x + best.y) best = {x, x - k};
    }
    for (int k = -edits; k <= edits; k += 2) {
      const int x = backward.advance(k, edits);
      const int other = forward.at(delta - k);
      if (x >= 0 && other >= 0 && x + other >= width) return {width - x, height - (x - k)};
    }
  }
  return best;
}

// Calls `keep(i, j)`, in no order, for each pair of a longest common subsequence.
template <typename Keep>
void match_lines(Ids a, Ids b, Keep keep) {
  std::vector<Edit> boxes{{0, a.size(), 0, b.size()}};
  while (!boxes.empty()) {
    auto [left, right, top, bottom] = boxes.back();
    boxes.pop_back();
    while (left < right && top < bottom && a[left] == b[top]) keep(left++, top++);
    while (left < right && top < bottom && a[right - 1] == b[bottom - 1]) keep(--right, --bottom);
    if (left == right || top == bottom) continue;
    const auto [x, y] = midpoint(a.subspan(left, right - left), b.subspan(top, bottom - top));
    boxes.push_back({left, left + x, top, top + y});
    boxes.push_back({left + x, right, top + y, bottom});
  }
}

std::vector<Edit> edits_between(const std::vector<bool>& old_kept,
                                const std::vector<bool>& new_kept) {
  std::vector<Edit> edits;
  for (std::size_t i = 0, j = 0; i < old_kept.size() || j < new_kept.size(); ++i, ++j) {
    Edit edit{.old_begin = i, .new_begin = j};
    while (i < old_kept.size() && !old_kept[i]) ++i;
    while (j < new_kept.size() && !new_kept[j]) ++j;
    edit.old_end = i;
    edit.new_end = j;
    if (i != edit.old_begin || j != edit.new_begin) edits.push_back(edit);
  }
  return edits;
}

std::vector<Edit> many_edits(LineSpan old_lines, LineSpan new_lines) {
  std::vector<bool> old_kept(old_lines.size());
  std::vector<bool> new_kept(new_lines.size());
  const auto shared = shared_lines(old_lines, new_lines);
  match_lines(shared.first.ids, shared.second.ids, [&](std::size_t i, std::size_t j) {
    old_kept[shared.first.places[i]] = new_kept[shared.second.places[j]] = true;
  });
  return edits_between(old_kept, new_kept);
}

// Among repeated lines, an insertion or a removal could stand in several places. This joins it to
// a neighbouring edit where it can, so that one change reads as one.
std::vector<Edit> join_neighbours(const std::vector<Edit>& edits, LineSpan old_lines,
                                  LineSpan new_lines) {
  const auto can_slide = [&](const Edit& edit, std::size_t distance, bool up) {
    const bool inserts = edit.old_begin == edit.old_end;
    if (!inserts && edit.new_begin != edit.new_end) return false;
    const LineSpan lines = inserts ? new_lines : old_lines;
    const std::size_t back = up ? distance : 0;
    return std::ranges::equal(
        lines.subspan((inserts ? edit.new_begin : edit.old_begin) - back, distance),
        lines.subspan((inserts ? edit.new_end : edit.old_end) - back, distance));
  };
  std::vector<Edit> joined;
  for (const Edit& edit : edits) {
    const std::size_t gap = joined.empty() ? 0 : edit.old_begin - joined.back().old_end;
    if (gap != 0 && can_slide(edit, gap, true)) {
      joined.back().old_end = edit.old_end - gap;
      joined.back().new_end = edit.new_end - gap;
    } else if (gap != 0 && can_slide(joined.back(), gap, false)) {
      joined.back() = {joined.back().old_begin + gap, edit.old_end, joined.back().new_begin + gap,
                       edit.new_end};
    } else {
      joined.push_back(edit);
    }
  }
  return joined;
}

}  // namespace

std::vector<Edit> diff_lines(LineSpan old_lines, LineSpan new_lines) {
  const auto few = few_edits(old_lines, new_lines);
  return join_neighbours(few ? *few : many_edits(old_lines, new_lines), old_lines, new_lines);
}

std::vector<Hunk> group_hunks(std::span<const Edit> edits, std::size_t old_size,
                              std::size_t context) {
  std::vector<Hunk> hunks;
  while (!edits.empty()) {
    std::size_t count = 1;
    while (count < edits.size() &&
           edits[count].old_begin - edits[count - 1].old_end <= 2 * context) {
      ++count;
    }
    const Edit& first = edits.front();
    const Edit& last = edits[count - 1];
    const std::size_t before = std::min(context, first.old_begin);
    const std::size_t after = std::min(context, old_size - last.old_end);
    hunks.push_back({{first.old_begin - before, last.old_end + after, first.new_begin - before,
                      last.new_end + after},
                     edits.first(count)});
    edits = edits.subspan(count);
  }
  return hunks;
}

}  // namespace assay
