#include "report/html/log_rows.hpp"

#include <algorithm>

#include "match/first_error.hpp"

namespace assay::html {
namespace {

constexpr std::uint64_t searched_log_bytes = 64 * mebibyte;
constexpr std::size_t entries_before_error = 50;
constexpr std::size_t entries_after_error = 100;

class LogRows {
 public:
  LogRows(const Content& log, Excerpt::Kind kind, bool seeks_error, const LogSplitter& split)
      : log_(log), kind_(kind), seeks_error_(seeks_error), split_(split) {}

  Json take() && {
    const std::uint64_t tail = log_.size() > shown_bytes ? line_from(log_.size() - shown_bytes) : 0;
    if (seeks_error_) add_first_error_before(tail);
    add(entries_between(tail, log_.size()));
    return std::move(rows_);
  }

 private:
  // The start of the next line, if one is near.
  std::uint64_t line_from(std::uint64_t offset) const {
    const std::size_t end = log_.read(offset, shown_bytes / 2).find('\n');
    return end == std::string::npos ? offset : offset + end + 1;
  }

  std::vector<LogEntry> entries_between(std::uint64_t begin, std::uint64_t end) const {
    return split_({.text = log_.read(begin, end - begin), .kind = kind_});
  }

  bool is_error(const LogEntry& entry) const {
    if (kind_ == Excerpt::Kind::log) return entry.marked;
    // A transcript spells out the ends of its lines.
    return !entry.marked && looks_like_error(replace_all(entry.text, R"(\r\n)", ""));
  }

  std::size_t first_error_among(std::span<const LogEntry> entries) const {
    return std::ranges::find_if(entries, [&](const LogEntry& each) { return is_error(each); }) -
           entries.begin();
  }

  // It reads a piece at a time, since the log may be of any size.
  void add_first_error_before(std::uint64_t tail) {
    const auto piece_end = [&](std::uint64_t begin) {
      return begin + shown_bytes < tail ? std::min(tail, line_from(begin + shown_bytes)) : tail;
    };
    std::uint64_t previous = 0;
    for (std::uint64_t begin = 0; begin < std::min(tail, searched_log_bytes);) {
      const std::uint64_t end = piece_end(begin);
      if (const auto piece = entries_between(begin, end); first_error_among(piece) < piece.size()) {
        const std::uint64_t limit = piece_end(end);
        add_around_error(entries_between(previous, limit), limit == tail);
        return;
      }
      previous = std::exchange(begin, end);
    }
  }

  void add_around_error(std::span<const LogEntry> entries, bool tail_follows) {
    const std::size_t error = first_error_among(entries);
    const std::size_t begin = error - std::min(error, entries_before_error);
    const std::size_t end = std::min(entries.size(), error + 1 + entries_after_error);
    add(entries.subspan(begin, end - begin));
    if (tail_follows && end == entries.size()) return;
    const LogEntry& last = entries[end - 1];
    rows_.push_back({last.date, last.time, "", "", "gap"});
  }

  void add(std::span<const LogEntry> entries) {
    for (const LogEntry& entry : entries)
      rows_.push_back({entry.date, entry.time, entry.source, entry.text, mark_for(entry)});
  }

  // A transcript's errors are a guess, so only the first is marked.
  std::string_view mark_for(const LogEntry& entry) {
    if (entry.marked) return kind_ == Excerpt::Kind::log ? "wrong" : "sent";
    if (!seeks_error_ || !is_error(entry)) return "";
    seeks_error_ = false;
    return "wrong";
  }

  const Content& log_;
  Excerpt::Kind kind_;
  bool seeks_error_;
  const LogSplitter& split_;
  Json rows_ = Json::array();
};

}  // namespace

Json log_rows(const Content& log, Excerpt::Kind kind, bool seeks_error, const LogSplitter& split) {
  return LogRows(log, kind, seeks_error, split).take();
}

}  // namespace assay::html
