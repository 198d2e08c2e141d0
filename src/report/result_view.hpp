// Draws one test's result, so that a failure is understood without opening another file.
#pragma once

#include "model/verdict.hpp"
#include "report/page.hpp"

namespace assay {

inline constexpr std::string_view detail_indent = "      ";

std::string_view status_label(Status status);
Ink status_ink(Status status);

// "0.02s", "12.3s", "4m05s".
std::string duration_text(double seconds);

// "12 MiB".
std::string memory_text(std::uint64_t kib);

// The first line of a result, without its end.
void draw_headline(Page& page, const Test& test, const Outcome& outcome);

// `verbose` shows all that the verdict holds, and not just a screenful.
void draw_result(Page& page, const Test& test, const Verdict& verdict, bool verbose);

// The same without its first line.
void draw_details(Page& page, const Verdict& verdict, bool verbose);

void draw_notes(Page& page, const Verdict& verdict);

// The details as plain text.
std::string details_text(const Verdict& verdict, bool verbose = true);

// Nothing if it has none, or if that is within the `shown_bytes` of its end.
void draw_first_error(Page& page, const Excerpt& excerpt, std::uint64_t shown_bytes);

// "error: PLACE: MESSAGE", with the line at fault.
void draw_error(Page& page, const Diagnostic& diagnostic);

}  // namespace assay
