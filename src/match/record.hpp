// Writes an output down as a reference, or as a patch to one, so that it matches from then on.
#pragma once

#include "model/settings.hpp"
#include "sys/content.hpp"

namespace assay {

// The output, scrubbed, with the line ends and the byte-order mark of the reference that it
// replaces. Regex lines that still match stay, and so do numbers within the tolerance.
// `old_reference` may be null.
void write_reference(const Content& output, const Content* old_reference, const MatchRules& rules,
                     const Sink& sink);

// A patch needs both texts in memory.
inline constexpr std::uint64_t largest_patched_text = 64 * mebibyte;

// A unified diff from the reference to the output, which applies to the file as it is on disk.
void write_patch(const Content& reference, std::string_view reference_name, const Content& output,
                 const MatchRules& rules, const Sink& sink);

}  // namespace assay
