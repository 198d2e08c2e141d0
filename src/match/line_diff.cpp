// The method is Myers's "An O(ND) Difference Algorithm and Its Variations", in linear space.
#include "match/line_diff.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace assay {
namespace {

// The lines of one text that the other has too, as numbers that are equal where the lines are.
// The rest can be in no match, so a wholly changed text costs no search at all.
struct SharedLines {
  std::vector<std::uint32_t> ids;
  std::vector<std::uint32_t> places;

  void add(std::uint32_t id, std::size_t place) {
    ids.push_back(id);
    places.push_back(static_cast<std::uint32_t>(place));
  }
};

// A line's id is the place of the first old line with the same text.
std::pair<SharedLines, SharedLines> shared_lines(LineSpan old_lines, LineSpan new_lines) {
  constexpr std::uint32_t vacant = UINT32_MAX;
  std::vector<std::uint32_t> table(std::bit_ceil(2 * old_lines.size() + 1), vacant);
  const auto slot_for = [&](std::string_view line) -> std::uint32_t& {
    std::size_t slot = std::hash<std::string_view>{}(line) & (table.size() - 1);
    while (table[slot] != vacant && old_lines[table[slot]] != line) {
      slot = (slot + 1) & (table.size() - 1);
    }
    return table[slot];
  };
  std::vector<std::uint32_t> old_ids(old_lines.size());
  for (std::uint32_t i = 0; i < old_lines.size(); ++i) {
    std::uint32_t& id = slot_for(old_lines[i]);
    if (id == vacant) id = i;
    old_ids[i] = id;
  }
  std::pair<SharedLines, SharedLines> shared;
  std::vector<bool> in_new(old_lines.size());
  for (std::size_t i = 0; i < new_lines.size(); ++i) {
    const std::uint32_t id = slot_for(new_lines[i]);
    if (id == vacant) continue;
    in_new[id] = true;
    shared.second.add(id, i);
  }
  for (std::size_t i = 0; i < old_ids.size(); ++i) {
    if (in_new[old_ids[i]]) shared.first.add(old_ids[i], i);
  }
  return shared;
}

using Ids = std::span<const std::uint32_t>;

// The furthest points that a search from one corner reaches with a given number of edits.
template <bool Backward>
class Frontier {
 public:
  // Past this many edits from each corner, take the best point so far.
  static constexpr int most_edits = 1024;

  Frontier(Ids a, Ids b)
      : a_(a),
        b_(b),
        width_(static_cast<int>(a.size())),
        height_(static_cast<int>(b.size())),
        centre_(std::min(most_edits, width_ + height_) + 1),
        furthest_(2 * centre_ + 1, -1) {}

  // How far along `a` diagonal k has come, counted from this corner; -1 if it was not reached.
  int at(int k) const { return std::abs(k) < centre_ ? furthest_[centre_ + k] : -1; }

  // Allows diagonal k one more edit.
  int advance(int k, int edits) {
    const int from_left = at(k - 1);
    const int from_above = at(k + 1);
    int x = edits == 0 ? 0 : at(k);
    if (from_left >= 0 && from_left < width_) x = std::max(x, from_left + 1);
    if (from_above >= 0 && from_above - k <= height_) x = std::max(x, from_above);
    if (x < 0) return x;
    while (x < width_ && x - k < height_ && same(x, x - k)) ++x;
    return furthest_[centre_ + k] = x;
  }

 private:
  bool same(int x, int y) const {
    return Backward ? a_[width_ - 1 - x] == b_[height_ - 1 - y] : a_[x] == b_[y];
  }

  Ids a_;
  Ids b_;
  int width_;
  int height_;
  int centre_;
  std::vector<int> furthest_;
};

// A point on a shortest path through two texts that differ at both ends.
std::pair<std::size_t, std::size_t> middle_point(Ids a, Ids b) {
  Frontier<false> forward(a, b);
  Frontier<true> backward(a, b);
  const int width = static_cast<int>(a.size());
  const int height = static_cast<int>(b.size());
  const int delta = width - height;
  std::pair<int, int> best{0, 0};
  for (int edits = 0; edits <= Frontier<false>::most_edits; ++edits) {
    for (int k = -edits; k <= edits; k += 2) {
      const int x = forward.advance(k, edits);
      if (x < 0) continue;
      const int other = backward.at(delta - k);
      if (other >= 0 && x + other >= width) return {x, x - k};
      if (2 * x - k > best.first + best.second) best = {x, x - k};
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
    const auto [x, y] = middle_point(a.subspan(left, right - left), b.subspan(top, bottom - top));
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
  const auto shared = shared_lines(old_lines, new_lines);
  std::vector<bool> old_kept(old_lines.size());
  std::vector<bool> new_kept(new_lines.size());
  match_lines(shared.first.ids, shared.second.ids, [&](std::size_t i, std::size_t j) {
    old_kept[shared.first.places[i]] = true;
    new_kept[shared.second.places[j]] = true;
  });
  return join_neighbours(edits_between(old_kept, new_kept), old_lines, new_lines);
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
