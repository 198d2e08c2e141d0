#include "ktap/kunit.hpp"

#include <fmt/format.h>

#include "ktap/line.hpp"

namespace assay::ktap {
namespace {

// A suite's lines are indented, but for its result.
class SuiteSplitter {
 public:
  void take(std::string_view raw) {
    using enum KtapLine::Kind;
    const std::string_view text = chomp(without_stamps(raw));
    const KtapLine line = classify_line(text);
    const bool is_outer = line.indent == 0;
    if (is_outer && line.kind == version) {
      end_stream();
      has_begun_ = true;
    } else if (is_outer && line.kind == plan && has_begun_ && !open_) {
      missing_ = line.number.value_or(0);
    } else if (is_outer && line.kind == result && (has_begun_ || open_)) {
      if (!open_) open();
      if (!line.text.empty()) open_->name = line.text;
      open_->log += fmt::format("{}ok 1 {}{}{}\n", line.ok ? "" : "not ", line.text,
                                line.remark.empty() ? "" : " # ", line.remark);
      close();
    } else {
      if (!open_ && (line.kind == subtest || line.kind == version ||
                     (has_begun_ && (line.kind == result || line.kind == bail_out))))
        open();
      if (open_ && open_->name.empty() && line.kind == subtest)
        open_->name = trim(line.text.substr(line.text.find(':') + 1));
      (open_ ? open_->log : log_.other_messages).append(text) += '\n';
    }
  }

  KunitLog finish() && {
    end_stream();
    return std::move(log_);
  }

 private:
  void open() { open_ = {"", "KTAP version 1\n1..1\n"}; }

  void close() {
    if (open_->name.empty()) open_->name = "(no name)";
    log_.suites.push_back(*std::exchange(open_, std::nullopt));
    missing_ -= std::min<std::uint64_t>(missing_, 1);
  }

  void end_stream() {
    if (open_) close();
    if (missing_ != 0)
      log_.suites.push_back(
          {"(missing)", fmt::format("KTAP version 1\n1..{}\n", std::exchange(missing_, 0))});
  }

  KunitLog log_;
  std::optional<KunitSuite> open_;
  bool has_begun_ = false;
  std::uint64_t missing_ = 0;  // of the suites in the stream's plan
};

}  // namespace

KunitLog split_into_suites(std::string_view messages) {
  SuiteSplitter splitter;
  for (const std::string_view line : split_lines(messages)) splitter.take(line);
  return std::move(splitter).finish();
}

Verdict verdict_on_suite(std::string_view log) {
  KtapReader reader(Rules::ktap);
  reader.feed(log);
  return verdict_on_ktap(reader.finish(), Rules::ktap, {.settings = std::make_shared<Settings>()},
                         {});
}

}  // namespace assay::ktap
