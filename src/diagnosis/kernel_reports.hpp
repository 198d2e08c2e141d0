// Finds what is wrong in a kernel's messages: oopses, warnings, sanitizers' reports and lockups.
#pragma once

#include "model/verdict.hpp"
#include "sys/kernel_log.hpp"

namespace assay {

struct KernelReport {
  std::string headline;  // without the numbers that change from run to run
  Texts titles;          // the lines that say what and where, which a pattern may excuse
  Texts trace;           // without registers and guessed frames
};

// A taint is a report too, unless another report explains it.
std::vector<KernelReport> kernel_reports_in(const KernelNews& news);

// Without registers and guessed frames, which would fill the few lines that are shown.
std::string without_clutter(std::string_view messages);

// Those that none of the patterns matches.
std::vector<KernelReport> unexcused(std::vector<KernelReport> reports, const Texts& patterns);

// With any report, no verdict stays a pass, a skip or a known bug.
void add_kernel_reports(Verdict& verdict, const std::vector<KernelReport>& reports);

// Fails the verdict for a reason that outweighs its own, and that no retry or `accept` may undo.
void fail_in_kernel(Verdict& verdict, const std::string& message);

}  // namespace assay
