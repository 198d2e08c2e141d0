#include "diagnosis/grouping.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "diagnosis/frames.hpp"
#include "diagnosis/sanitizer_scan.hpp"
#include "sys/content_hash.hpp"

namespace assay {
namespace {

constexpr std::size_t compared_frames = 3;
constexpr std::size_t group_digits = 16;
constexpr std::size_t longest_quoted_line = 40;

struct Likeness {
  std::string key;
  std::string title;
};

// The outermost of the user's frames is the test itself, and differs from test to test. A program
// that hangs in a loop is caught at any of its lines.
std::string top_frames(const Stack& stack, bool with_line) {
  const Frame* first = first_own_frame(stack);
  const Frame* last = first;
  while (last != &stack.frames.back() && !last[1].foreign) ++last;
  std::string key;
  for (const Frame* frame = first;
       frame == first || (frame < last && frame < first + compared_frames); ++frame) {
    key +=
        fmt::format("{}\n{}\n", frame->function, frame->file.empty() ? frame->module : frame->file);
    if (frame->function.empty() || (frame == first && with_line))
      key += fmt::format("{}\n", frame->file.empty() ? frame->offset : frame->line);
  }
  return key;
}

// "SIGSEGV", or "AddressSanitizer: heap-use-after-free": the title without what varies.
std::string kind_of_stack(std::string_view title) {
  if (const std::size_t signal = title.find(" got SIG"); signal != std::string_view::npos)
    return std::string(split_words(title.substr(signal), " ,:").at(1));
  return kind_of_report(title);
}

Likeness by_stacks(const Verdict& verdict) {
  Likeness likeness;
  const bool hung = verdict.outcome.cause == Cause::timeout;
  for (const Difference& difference : verdict.differences) {
    const auto* stack = std::get_if<Stack>(&difference);
    if (stack == nullptr || first_own_frame(*stack) == nullptr) continue;
    const std::string kind = hung ? "timeout" : kind_of_stack(stack->title);
    likeness.key += kind + "\n" + top_frames(*stack, !hung);
    if (likeness.title.empty()) likeness.title = kind + place_of(*stack);
  }
  return likeness;
}

std::string change_text(const TextDifference& text) {
  const auto row = std::ranges::find_if(text.rows, &DiffRow::changed);
  if (row == text.rows.end()) return {};
  const auto quoted = [](std::string_view line) {
    return fmt::format(R"("{}")", clip(trim(line), longest_quoted_line));
  };
  const std::string first = row->expected_line == 0 ? quoted(row->actual) + " is new"
                            : row->actual_line == 0
                                ? quoted(row->expected) + " is gone"
                                : quoted(row->expected) + " became " + quoted(row->actual);
  return std::max(text.removed, text.added) > 1 ? first + ", and more" : first;
}

Likeness by_changes(const Verdict& verdict) {
  Likeness likeness{.key = verdict.unacceptable};
  for (const Difference& difference : verdict.differences) {
    const auto* text = std::get_if<TextDifference>(&difference);
    if (text == nullptr) continue;
    if (text->changes.empty()) return {};
    likeness.key += text->changes;
    if (likeness.title.empty()) likeness.title = change_text(*text);
  }
  return likeness;
}

}  // namespace

bool has_only_changed_lines(const Verdict& verdict) {
  return verdict.outcome.cause == Cause::mismatch && !verdict.broke_down &&
         std::ranges::none_of(verdict.differences, [](const Difference& each) {
           return std::holds_alternative<Stack>(each) ||
                  std::holds_alternative<ByteDifference>(each) ||
                  std::holds_alternative<AudioDifference>(each);
         });
}

void assign_group(Verdict& verdict) {
  Likeness likeness = has_only_changed_lines(verdict) ? by_changes(verdict) : by_stacks(verdict);
  if (likeness.title.empty()) return;
  Particulars& particulars = verdict.outcome.particulars.change();
  particulars.group =
      content_hash(fmt::format("{}\n{}", name_of(verdict.outcome.cause), likeness.key))
          .substr(0, group_digits);
  particulars.group_title = std::move(likeness.title);
}

}  // namespace assay
