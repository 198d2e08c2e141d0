#include "report/stack_view.hpp"

#include <fmt/format.h>

#include <utility>
#include "report/result_view.hpp"
#include "report/visible.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::size_t widest_name_column = 40;

std::string name_in(const Frame& frame) { return frame.function.empty() ? "?" : frame.function; }

std::string place_in(const Frame& frame) {
  if (!frame.file.empty() && !frame.foreign)
    return fmt::format("{}:{}", shown_path(frame.file), frame.line);
  if (frame.module.empty())
    return frame.file.empty() ? fmt::format("{:#x}", frame.offset)
                              : std::string(file_name(frame.file));
  if (frame.foreign || frame.offset == 0) return std::string(file_name(frame.module));
  return fmt::format("{}+{:#x}", shown_path(frame.module), frame.offset);
}

std::string folded_text(const Frame& frame) {
  if (frame.folded == 0) return {};
  return frame.foreign ? fmt::format(", and {} within it", count_of(frame.folded, "frame"))
                       : fmt::format(", {} times", frame.folded + 1);
}

}  // namespace

void draw_stack(Page& page, const Stack& stack) {
  page.put(detail_indent).line(stack.title, Ink::bold);
  std::size_t width = 0;
  for (const Frame& frame : stack.frames)
    width = std::max(width, width_of(printable(name_in(frame))));
  bool source_is_due = true;
  for (const Frame& frame : stack.frames) {
    const Ink ink = frame.foreign ? Ink::dim : Ink::plain;
    const std::string name = printable(name_in(frame));
    const std::size_t column = std::min(width, widest_name_column);
    page.put(detail_indent).put("  ");
    if (!frame.function.empty() || stack.frames.size() > 1)
      page.put(name, ink).put(std::string(2 + column - std::min(column, width_of(name)), ' '));
    page.put(place_in(frame), ink).line(folded_text(frame), Ink::dim);
    if (frame.foreign || frame.file.empty() || !std::exchange(source_is_due, false) ||
        stack.source.source.empty())
      continue;
    page.put(detail_indent).put(fmt::format("  {:>5} | ", stack.source.line), Ink::dim);
    page.line(trim(stack.source.source), Ink::red);
  }
  if (!stack.remark.empty()) page.put(detail_indent).put("  ").line(stack.remark, Ink::dim);
}

void draw_processes(Page& page, const ProcessTree& tree) {
  page.put(detail_indent).line("when the time was up:", Ink::bold);
  for (const LiveProcess& process : tree.processes) {
    page.put(detail_indent).put(std::string(2 + (2 * process.depth), ' '));
    page.put(fmt::format("{} ", process.id), Ink::dim).put(process.command).put("  ");
    page.line(process.doing, Ink::yellow);
  }
  if (tree.omitted != 0)
    page.put(detail_indent).line(fmt::format("  … and {} more", tree.omitted), Ink::dim);
}

}  // namespace assay
