#include "report/audio_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/result_view.hpp"

namespace assay {
namespace {

// The plot's lowest bar is this far below its highest.
constexpr double plot_range_db = 40;

double decibels(double share) { return 20 * std::log10(share); }

std::string time_of(std::uint64_t frame, const AudioShape& shape) {
  return fmt::format("{:.4f} s", static_cast<double>(frame) / static_cast<double>(shape.rate));
}

std::string shape_text(const AudioShape& shape) {
  return fmt::format("{} Hz, {}, {} ({})", shape.rate, count_of(shape.channels, "channel"),
                     count_of(shape.frames, "frame"), time_of(shape.frames, shape));
}

std::string_view bar_of(double error, double peak) {
  static constexpr std::array<std::string_view, 8> bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  if (error == 0) return "·";
  if (!std::isfinite(error)) return "!";
  const double height = (1 + decibels(error / peak) / plot_range_db) * bars.size();
  return bars.at(static_cast<std::size_t>(std::clamp<double>(height, 0, bars.size() - 1)));
}

}  // namespace

void draw_audio(Page& page, const AudioDifference& difference) {
  const auto row = [&](std::string_view title) -> Page& {
    return page.put(detail_indent).put(fmt::format("{:<11}", title), Ink::dim);
  };
  const AudioShape& shape = difference.expected;
  const std::uint64_t frames = std::min(shape.frames, difference.actual.frames);
  if (shape_text(shape) != shape_text(difference.actual)) {
    row("expected").line(shape_text(shape), Ink::red);
    row("actual").line(shape_text(difference.actual), Ink::green);
  }
  if (difference.bad_samples == 0) {
    if (!difference.plot.empty())
      row("samples").line(fmt::format("the first {} frames match", frames));
    return;
  }
  const BadSample& first = difference.first;
  row("first bad")
      .line(fmt::format("frame {} at {}, channel {}: {:.7g} should be {:.7g}{}", first.frame,
                        time_of(first.frame, shape), first.channel, first.actual, first.expected,
                        first.bound == 0 ? "" : fmt::format(" ± {:.4g}", first.bound)));
  row("bad").put(
      fmt::format("{} of {}", difference.bad_samples, count_of(frames * shape.channels, "sample")));
  page.line(difference.not_finite == 0
                ? ""
                : fmt::format(", {} of them NaN or infinite", difference.not_finite));
  if (difference.peak > 0) {
    row("error").line(fmt::format("peak {:.2f} dB, RMS {:.2f} dB, of full scale",
                                  decibels(difference.peak), decibels(difference.rms)));
  }
  row("over time");
  for (const double error : difference.plot) {
    page.put(bar_of(error, difference.peak), error == 0 ? Ink::dim : Ink::red);
  }
  page.line();
  row("").line(fmt::format("0 {:>{}}", time_of(frames, shape),
                           std::max<std::size_t>(difference.plot.size(), 3) - 2),
               Ink::dim);
}

}  // namespace assay
