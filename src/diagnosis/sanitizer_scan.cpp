#include "diagnosis/sanitizer_scan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include <array>
#include <utility>
#include "diagnosis/frames.hpp"
#include "match/console.hpp"
#include "match/regex.hpp"

namespace assay {
namespace {

constexpr std::size_t most_kept_reports = 20;
constexpr std::size_t most_report_stacks = 3;
constexpr std::size_t most_report_frames = 200;
constexpr std::size_t longest_headline = 200;
constexpr std::string_view sanitizer_mark = "Sanitizer: ";
constexpr std::string_view undefined_mark = "runtime error: ";
constexpr std::string_view minimal_mark = "ubsan: ";
constexpr std::string_view valgrind_mark = "==    at 0x";

bool holds_any_mark(std::string_view bytes) {
  return std::ranges::any_of(
      std::array{sanitizer_mark, undefined_mark, minimal_mark, valgrind_mark},
      [&](std::string_view mark) { return contains(bytes, mark); });
}

// Each test's output passes through here, so one quick pass looks for a few bytes of each mark:
// "z..:", "r..:", "s..:" and "=....a".
bool has_any_mark(std::string_view bytes) {
  using Lanes = char __attribute__((vector_size(16)));
  constexpr std::size_t stride = 8 * sizeof(Lanes);
  constexpr std::size_t margin = 16;  // no mark is longer
  const auto lanes_at = [&](std::size_t at) {
    Lanes lanes;
    std::memcpy(&lanes, bytes.data() + at, sizeof lanes);
    return lanes;
  };
  const auto around = [&](std::size_t at, std::size_t length) {
    const std::size_t back = std::min(at, margin);
    return bytes.substr(at - back, back + length + margin);
  };
  std::size_t at = 0;
  for (; at + stride + margin <= bytes.size(); at += stride) {
    decltype(Lanes{} == 0) hits{};
    for (std::size_t lane = at; lane < at + stride; lane += sizeof(Lanes)) {
      const Lanes first = lanes_at(lane);
      hits |= ((lanes_at(lane + 3) == ':') & ((first == 'z') | ((first | 1) == 's'))) |
              ((first == '=') & (lanes_at(lane + 5) == 'a'));
    }
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(hits);
    if ((halves[0] | halves[1]) != 0 && holds_any_mark(around(at, stride))) return true;
  }
  return holds_any_mark(around(at, bytes.size() - at));
}

std::string_view before(std::string_view text, std::initializer_list<std::string_view> marks) {
  for (const std::string_view mark : marks) text = text.substr(0, text.find(mark));
  return trim(text);
}

std::optional<std::uint64_t> take_last_number(std::string_view& text) {
  const std::size_t colon = text.rfind(':');
  std::string_view digits = text.substr(colon + 1);
  const std::optional<std::uint64_t> number = consume_number(digits);
  if (colon == std::string_view::npos || !number || !digits.empty()) return std::nullopt;
  text = text.substr(0, colon);
  return number;
}

// "FILE:LINE" or "FILE:LINE:COLUMN".
bool read_place(std::string_view text, Frame& frame) {
  const std::optional<std::uint64_t> last = take_last_number(text);
  if (!last) return false;
  frame.line = take_last_number(text).value_or(*last);
  frame.file = text;
  return true;
}

// Where the path starts that ends the text. Only an absolute one is taken to hold spaces.
std::size_t start_of_path(std::string_view text) {
  if (text.starts_with('/')) return 0;
  const std::size_t absolute = text.find(" /");
  return (absolute != std::string_view::npos ? absolute : text.rfind(' ')) + 1;
}

// Takes "(MODULE+0xOFFSET)" from the end.
void take_module(std::string_view& text, Frame& frame) {
  const std::size_t plus = text.rfind("+0x");
  const std::size_t open = text.rfind('(', plus);
  if (plus == std::string_view::npos || open == std::string_view::npos || !text.ends_with(')'))
    return;
  frame.module = text.substr(open + 1, plus - open - 1);
  std::from_chars(text.data() + plus + 3, text.data() + text.size(), frame.offset, 16);
  text = trim(text.substr(0, open));
}

// "#1 0xADDRESS in FUNCTION FILE:LINE (MODULE+0xOFFSET)", of which any part may be missing.
std::optional<Frame> sanitizer_frame(std::string_view line) {
  if (!consume(line, "#") || !consume_number(line) || !consume(line, " ")) return std::nullopt;
  if (line.starts_with("0x")) line = trim_left(line.substr(std::min(line.find(' '), line.size())));
  consume(line, "in ");
  line = before(line, {" (BuildId: "});
  Frame frame;
  take_module(line, frame);
  if (const std::size_t path = start_of_path(line); read_place(line.substr(path), frame))
    line = line.substr(0, path);
  frame.function = short_function(before(line, {"<null>", "(<unknown module>)", " ../", " /"}));
  return frame;
}

// "at 0xADDRESS: FUNCTION (FILE:LINE)", or "(in MODULE)".
std::optional<Frame> valgrind_frame(std::string_view text) {
  if (!text.starts_with("at 0x") && !text.starts_with("by 0x")) return std::nullopt;
  text = trim(text.substr(std::min(text.find(':'), text.size() - 1) + 1));
  Frame frame;
  if (const std::size_t open = text.rfind(" (");
      open != std::string_view::npos && text.ends_with(')')) {
    std::string_view place = text.substr(open + 2, text.size() - open - 3);
    if (consume(place, "in ")) frame.module = place;
    if (!frame.module.empty() || read_place(place, frame)) text = text.substr(0, open);
  }
  if (text != "???") frame.function = text == "(below main)" ? "_start" : short_function(text);
  return frame;
}

// What follows Valgrind's "==PID==", which may follow what the test has printed.
std::optional<std::string_view> after_valgrind_prefix(std::string_view line) {
  for (std::size_t at = line.find("=="); at != std::string_view::npos;
       at = line.find("==", at + 1)) {
    const std::size_t end = line.find_first_not_of("0123456789:. ", at + 2);
    if (end == std::string_view::npos || !is_digit(line[end - 1])) continue;
    if (std::string_view rest = line.substr(end);
        consume(rest, "==") && (rest.empty() || rest.starts_with(' ')))
      return trim(rest);
  }
  return std::nullopt;
}

// Valgrind also prints stacks that are no errors.
bool is_valgrind_error(std::string_view headline) {
  if (headline.starts_with("Process terminating")) {
    return std::ranges::any_of(
        std::array{"(SIGSEGV)", "(SIGABRT)", "(SIGBUS)", "(SIGILL)", "(SIGFPE)"},
        [&](const char* name) { return contains(headline, name); });
  }
  return !headline.empty() && !contains(headline, "still reachable") &&
         !contains(headline, " was created") && !headline.starts_with("Open ") &&
         !contains(headline, "was first observed");
}

// "AddressSanitizer: SEGV" for "==1==ERROR: AddressSanitizer: SEGV on unknown address ...".
std::string sanitizer_headline(std::string_view line) {
  const std::size_t mark = line.find(sanitizer_mark);
  if (mark == std::string_view::npos) return {};
  const std::size_t name = line.rfind(' ', mark) + 1;
  if (const std::string_view lead = line.substr(0, name);
      !lead.ends_with("ERROR: ") && !lead.ends_with("WARNING: "))
    return {};
  return std::string(before(line.substr(name), {" on address", " on unknown", " on 0x", " at pc",
                                                " (pid=", " in thread", ": memory ranges"}));
}

// Go also prints "runtime error: ", but with no place before it.
std::optional<Frame> undefined_place(std::string_view lead) {
  if (!lead.ends_with(": ")) return std::nullopt;
  lead.remove_suffix(2);
  if (const std::size_t dots = lead.rfind("..."); dots != std::string_view::npos)
    lead.remove_prefix(dots + 3);
  Frame frame;
  take_module(lead, frame);
  const bool is_place = !frame.module.empty() || lead.ends_with("<unknown>") ||
                        read_place(lead.substr(start_of_path(lead)), frame);
  return is_place ? std::optional(frame) : std::nullopt;
}

}  // namespace

std::string kind_of_report(std::string_view headline) {
  static const Regex values(R"(\b(?:0x[0-9a-f]+|-?\d[\d.,]*)\b)", Regex::Unit::byte);
  return values.replace_all(
      headline.substr(0, headline.find_first_of(":;", headline.find(':') + 1)), "N");
}

bool SanitizerReports::is_full() const { return first.size() + 1 >= most_kept_reports; }

void SanitizerReports::add(SanitizerReport report) {
  ++count;
  const auto is_repeat = [&](const SanitizerReport& other) {
    return other.headline == report.headline &&
           other.stacks.front().frames == report.stacks.front().frames;
  };
  // The last place is for the one that ends the program.
  const bool has_room = report.is_mild() ? !is_full() : first.size() < most_kept_reports;
  if (has_room && std::ranges::none_of(first, is_repeat)) first.push_back(std::move(report));
}

void SanitizerReports::add(SanitizerReports others) {
  count += others.count - others.first.size();
  for (SanitizerReport& report : others.first) add(std::move(report));
}

void SanitizerScan::feed(std::string_view bytes) {
  constexpr std::size_t remembered = 2 * kibibyte;
  constexpr std::size_t overlap = 16;
  const auto take = [this](std::string_view line) { read_line(line); };
  if (!alerted_) {
    const auto end_of = [](std::string_view text, std::size_t length) {
      return text.substr(text.size() - std::min(text.size(), length));
    };
    alerted_ =
        has_any_mark(bytes) ||
        (!recent_.empty() &&
         has_any_mark(std::string(end_of(recent_, overlap)).append(bytes.substr(0, overlap))));
    if (!alerted_) {
      recent_ += end_of(bytes, remembered);
      recent_.erase(0, recent_.size() - std::min(recent_.size(), remembered));
      return;
    }
    lines_.feed(recent_, take);
  }
  lines_.feed(bytes, take);
}

SanitizerReports SanitizerScan::finish() && {
  if (!lines_.rest().empty()) read_line(lines_.rest());
  end();
  return std::move(reports_);
}

void SanitizerScan::read_line(std::string_view raw) {
  const std::string plain = contains(raw, '\x1b') ? without_colours(raw) : "";
  const std::string_view line = trim(plain.empty() ? raw : plain);
  if (std::string headline = sanitizer_headline(line); !headline.empty())
    return begin(std::move(headline));
  if (const std::size_t mark = line.find(undefined_mark); mark != std::string_view::npos) {
    if (std::optional<Frame> place = undefined_place(line.substr(0, mark))) {
      begin(
          fmt::format("UndefinedBehaviorSanitizer: {}", line.substr(mark + undefined_mark.size())));
      if (*place != Frame()) open_->stacks.front().frames.push_back(std::move(*place));
      is_brief_ = true;
      return;
    }
  }
  // UBSan's minimal runtime says only "ubsan: add-overflow by 0xADDRESS".
  if (const std::size_t mark = line.find(minimal_mark);
      mark != std::string_view::npos && contains(line.substr(mark), " by 0x")) {
    begin(fmt::format("UndefinedBehaviorSanitizer: {}",
                      before(line.substr(mark + minimal_mark.size()), {" by 0x"})));
    return end();
  }
  if (const std::optional<std::string_view> text = after_valgrind_prefix(line))
    return read_valgrind(*text);
  if (!open_) return;
  if (std::optional<Frame> frame = sanitizer_frame(line)) return add_frame(std::move(*frame));
  // Each leak is a fault of its own.
  if (line.starts_with("Direct leak of ") && !open_->stacks.front().frames.empty())
    begin(open_->headline);
  if (line.starts_with("SUMMARY: ") || (is_brief_ && in_stack_)) return end();
  in_stack_ = false;
  if (!line.empty() && !line.starts_with("==") && !is_brief_)
    caption_ = clip(line, longest_headline);
}

// A paragraph is one error.
void SanitizerScan::read_valgrind(std::string_view text) {
  if (std::optional<Frame> frame = valgrind_frame(text)) {
    if (const std::string headline = std::exchange(valgrind_headline_, {});
        is_valgrind_error(headline))
      begin(fmt::format("Valgrind: {}", before(headline, {" in loss record"})));
    if (open_) add_frame(std::move(*frame));
    return;
  }
  in_stack_ = false;
  const bool names_thread = text.starts_with("Thread ") && text.ends_with(':');
  if (text.empty() || text.starts_with("---")) {
    end();
    valgrind_headline_.clear();
  } else if (open_ && open_->headline.starts_with("Valgrind")) {
    caption_ = clip(text, longest_headline);
  } else if (valgrind_headline_.empty() && !names_thread) {
    valgrind_headline_ = text;
  }
}

void SanitizerScan::add_frame(Frame frame) {
  std::vector<Stack>& stacks = open_->stacks;
  if (!std::exchange(in_stack_, true)) {
    // UBSan's stack starts at the place that its first line gives.
    if (is_brief_) stacks.front().frames.clear();
    if (!stacks.front().frames.empty()) {
      stacks.push_back({.title = caption_});
    } else if (!caption_.empty()) {
      stacks.front().title += "; " + caption_;
    }
  }
  if (stacks.size() > most_report_stacks + 1) stacks.erase(stacks.end() - 2);
  if (stacks.back().frames.size() < most_report_frames)
    stacks.back().frames.push_back(std::move(frame));
}

void SanitizerScan::begin(std::string headline) {
  end();
  headline = clip(headline, longest_headline);
  open_ = {headline, {Stack{.title = headline}}};
}

void SanitizerScan::end() {
  if (open_) {
    open_->stacks.resize(std::min(open_->stacks.size(), most_report_stacks));
    reports_.add(std::move(*open_));
  }
  open_.reset();
  caption_.clear();
  is_brief_ = in_stack_ = false;
}

}  // namespace assay
