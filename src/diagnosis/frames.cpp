#include "diagnosis/frames.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "diagnosis/source_line.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::size_t most_frames_shown = 24;
constexpr std::size_t most_if_all_foreign = 4;

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return text.starts_with(start); });
}

bool is_foreign_file(std::string_view file) {
  static constexpr auto parts = std::to_array<std::string_view>(
      {"/include/c++/", "/include/assay/", "libsanitizer/", "compiler-rt/", "sysdeps/",
       "vg_replace_", "/gtest/", "/catch2/", "/catch.hpp", "/doctest.h"});
  return starts_with_any(file, {"/usr/include/", "/usr/lib/gcc/", "nptl/", "csu/", "stdlib/abort.c",
                                "assert/assert.c"}) ||
         std::ranges::any_of(parts, [&](std::string_view part) { return contains(file, part); });
}

// By its name too, since a program may be linked statically.
bool is_foreign_frame(const Frame& frame) {
  static constexpr auto of_libc = std::to_array<std::string_view>(
      {"_start", "abort", "raise", "gsignal", "pthread_kill", "start_thread", "clone", "clone3",
       "malloc", "calloc", "realloc", "free", "strdup", "pthread_create"});
  const std::string& name = frame.function;
  if (is_foreign_module(frame.module) || is_foreign_file(frame.file)) return true;
  if (starts_with_any(name, {"std::", "__gnu_cxx::", "testing::", "Catch::", "doctest::", "__libc_",
                             "__GI_", "__interceptor_"}))
    return true;
  return frame.file.empty() && (starts_with_any(name, {"__", "operator new", "operator delete"}) ||
                                std::ranges::count(of_libc, name) != 0);
}

// A run of foreign frames is known by its outermost, which the user's code has called.
std::vector<Frame> folded(std::vector<Frame> frames) {
  std::vector<Frame> kept;
  for (Frame& frame : frames) {
    if (!kept.empty()) {
      Frame& last = kept.back();
      if ((last.foreign && frame.foreign) || is_same_place(last, frame)) {
        frame.folded = last.folded + 1;
        last = std::move(frame);
        continue;
      }
    }
    kept.push_back(std::move(frame));
  }
  if (kept.back().foreign) kept.pop_back();
  return kept;
}

void add_remark(Stack& stack, const std::string& text) {
  stack.remark += (stack.remark.empty() ? "" : "; ") + text;
}

std::string without_templates(std::string_view name) {
  std::string bare;
  std::size_t depth = 0;
  for (const char c : name) {
    if (c == '<') ++depth;
    if (depth == 0) bare += c;
    if (c == '>' && depth != 0) --depth;
  }
  return bare;
}

std::string_view without_parameters(std::string_view name) {
  const std::size_t close = name.rfind(')');
  if (close == std::string_view::npos || contains(name.substr(close), "::") ||
      name.ends_with("operator()"))
    return name;
  std::size_t depth = 0;
  for (std::size_t at = close; at > 0; --at) {
    if (name[at] == ')') ++depth;
    if (name[at] == '(' && --depth == 0) return name.substr(0, at);
  }
  return name;
}

}  // namespace

std::string short_function(std::string_view name) {
  constexpr std::size_t longest = 120;
  for (const std::string_view mark : {" [clone ", ".cold", ".isra.", ".constprop.", ".part.", "@"})
    name = name.substr(0, name.find(mark));
  const std::string whole =
      replace_all(replace_all(name, "(anonymous namespace)::", ""), "[abi:cxx11]", "");
  const std::string_view called = without_parameters(whole);
  const std::size_t own_name = std::min(called.rfind("operator"), called.size());
  std::string text = without_templates(called.substr(0, own_name));
  // A template's name starts with the type that it returns.
  if (const std::size_t space = text.rfind(' ', text.find_first_of("({"));
      space != std::string::npos)
    text.erase(0, space + 1);
  return clip(text.append(called.substr(own_name)), longest);
}

bool is_foreign_module(std::string_view path) {
  return starts_with_any(
      file_name(path),
      {"libc.so",   "libc-2",   "ld-linux",       "ld-musl",      "libpthread", "libm.so",
       "libstdc++", "libc++",   "libgcc_s",       "[vdso",        "libffi.",    "libubsan.",
       "libtsan.",  "liblsan.", "libasan.",       "libclang_rt.", "vgpreload_", "libgtest",
       "libCatch",  "libatf-c", "assay-ddtt-host"});
}

void shorten(Stack& stack, const Texts& places) {
  std::vector<Frame>& frames = stack.frames;
  frames.erase(
      std::ranges::find_if(
          frames, [](const Frame& frame) { return frame.function.starts_with("__libc_start_"); }),
      frames.end());
  for (Frame& frame : frames) frame.foreign = is_foreign_frame(frame);
  // After a call through a bad pointer, the caller is at fault.
  if (frames.size() > 1 && frames.front() == Frame{.offset = frames.front().offset})
    frames.front().foreign = true;
  if (first_own_frame(stack) == nullptr) {
    frames.resize(std::min(frames.size(), most_if_all_foreign));
    return;
  }
  frames = folded(std::move(frames));
  if (frames.size() > most_frames_shown) {
    frames.resize(most_frames_shown);
    add_remark(stack, "the outer frames are left out");
  }
  const auto own = std::ranges::find_if(
      frames, [](const Frame& frame) { return !frame.foreign && !frame.file.empty(); });
  if (own != frames.end()) {
    stack.source = source_line(own->file, own->line, places);
  } else if (const Frame* bare = first_own_frame(stack); !bare->module.empty()) {
    add_remark(stack, fmt::format("no line numbers: {} is stripped, or was built without -g",
                                  file_name(bare->module)));
  }
}

bool is_same_place(const Frame& a, const Frame& b) {
  return a.function == b.function && a.file == b.file && a.line == b.line && a.module == b.module &&
         (a.foreign || a.line != 0 || a.offset == b.offset);
}

const Frame* first_own_frame(const Stack& stack) {
  const auto own = std::ranges::find(stack.frames, false, &Frame::foreign);
  return own != stack.frames.end() ? &*own : nullptr;
}

std::string place_of(const Stack& stack) {
  const Frame* own = first_own_frame(stack);
  if (own == nullptr) return {};
  std::string text = own->function.empty() ? "" : " in " + own->function;
  if (!own->file.empty()) return fmt::format("{} at {}:{}", text, file_name(own->file), own->line);
  return text.empty() && !own->module.empty() ? fmt::format(" in {}", file_name(own->module))
                                              : text;
}

}  // namespace assay
