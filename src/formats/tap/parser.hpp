// Reads a TAP stream in pieces of any size, in memory that does not grow with it.
#pragma once

#include "formats/tap/subtests.hpp"

namespace assay::tap {

// The rest of a longer line is dropped. If that could change the verdict, the stream fails.
inline constexpr std::size_t longest_tap_line = 1 * mebibyte;

struct Stream {
  Totals totals;
  bool empty = true;
  std::optional<std::string> bail_out;  // the reason
  CheckDifference failures;
  std::vector<std::string> passing_todos;  // the first few lines
};

class Parser {
 public:
  // Sees every line, as the top level takes it. `point` is set for Kind::point.
  using Observer = std::function<void(std::string_view raw, const Line& line, const Point& point)>;

  explicit Parser(Observer observer = {}) : observer_(std::move(observer)) {}
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;

  void feed(std::string_view bytes);

  // The plan, or some of its checks, are still to come.
  bool short_of_plan() const;

  Stream finish();

  // A plan or a check of the top level has come.
  bool has_started() const { return subtests_.top().started(); }
  // How a "KTAP version" line has come: behind the prefix of a log, or as the test's own.
  enum class KtapSign { none, in_log, own };
  KtapSign ktap_sign() const { return ktap_sign_; }

 private:
  struct Block {
    std::size_t indent = 0;
    std::string text;  // kept only if it will be checked
  };

  // What was left out of the present line.
  enum class Dropped { nothing, text, up_to_cr, lines };

  std::size_t skim_passes(std::string_view plain);
  void drop(std::string_view bytes);
  void check_cut_line(std::string_view raw);
  void take_physical_line(std::string_view raw);
  void take_line(std::string_view raw);
  bool continues_block(std::string_view raw);
  bool take_nested(std::string_view raw);
  Point take_point(const Line& line, std::string_view raw);
  void take_version(const Line& line, std::string_view raw);
  void take_comment(std::string_view raw);
  void take_other(std::string_view raw);
  bool opens_block(std::string_view raw);
  void fail(std::string message) { subtests_.at(0).add_problem({.text = std::move(message)}); }

  Observer observer_;
  Stream stream_;
  Dialect dialect_ = Dialect::v12;
  bool has_version_ = false;
  KtapSign ktap_sign_ = KtapSign::none;
  std::uint64_t line_number_ = 0;
  Subtests subtests_{line_number_};
  std::string partial_;   // a line whose end has not come yet
  std::string lone_not_;  // see take_physical_line()
  Dropped dropped_ = Dropped::nothing;
  bool after_pass_ = false;  // the last line was a check of the top level, and passed
  std::size_t blank_lines_ = 0;
  std::optional<Block> block_;
  std::optional<std::size_t> last_point_depth_;  // if only comments have come since
};

}  // namespace assay::tap
