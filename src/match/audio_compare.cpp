#include "match/audio_compare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "match/audio_cause.hpp"

namespace assay {
namespace {

constexpr std::uint64_t plot_columns = 60;

class SampleBound {
 public:
  explicit SampleBound(const Tolerance& tolerance) : tolerance_(tolerance) {}

  double at(double expected) const { return tolerance_.bound_at(expected); }

  // NaN matches only NaN, and an infinity only itself.
  bool allows(double expected, double actual) const {
    return expected == actual || std::abs(actual - expected) <= at(expected) ||
           (std::isnan(expected) && std::isnan(actual));
  }

  bool allows(std::span<const double> expected, std::span<const double> actual) const {
    return std::ranges::equal(expected, actual,
                              [this](double a, double b) { return allows(a, b); });
  }

  bool allows(std::span<const short> expected, std::span<const short> actual) const {
    constexpr double full_scale = 32768;
    const auto steps = static_cast<std::uint16_t>(std::min(at(0) * full_scale, 65535.0));
    // Runs of a fixed length, with no early exit, are what the compiler turns into vector code.
    constexpr std::size_t run = 256;
    for (std::size_t start = 0; start < expected.size(); start += run) {
      std::uint16_t over = start + run > expected.size() ? 1 : 0;
      if (over == 0) {
        for (std::size_t i = 0; i < run; ++i) {
          const short a = expected[start + i];
          const short b = actual[start + i];
          over |= static_cast<std::uint16_t>(
              static_cast<std::uint16_t>(std::max(a, b) - std::min(a, b)) > steps);
        }
      }
      for (std::size_t i = start; over != 0 && i < std::min(start + run, expected.size()); ++i) {
        if (!allows(expected[i] / full_scale, actual[i] / full_scale)) return false;
      }
    }
    return true;
  }

 private:
  Tolerance tolerance_;
};

template <typename Sample>
bool samples_match(Sound& expected, Sound& actual, const SampleBound& bound) {
  std::vector<Sample> expected_block(audio_block);
  std::vector<Sample> actual_block(audio_block);
  while (true) {
    const std::span<const Sample> left = expected.read(expected_block);
    const std::span<const Sample> right = actual.read(actual_block);
    if (left.size() != right.size() || !bound.allows(left, right)) return false;
    if (left.empty()) return true;
  }
}

AudioShape shape_of(const Content& content, const std::string& name) {
  Sound sound(content, name);
  return {sound.rate(), sound.channels(), sound.skip()};
}

// Fills in the errors, and returns what the search for a cause needs.
std::vector<ChannelSums> measure_errors(const Sides& sides, const SampleBound& bound,
                                        AudioDifference& difference) {
  const std::size_t channels = difference.expected.channels;
  const std::uint64_t frames = std::min(difference.expected.frames, difference.actual.frames);
  std::vector<ChannelSums> sums(channels);
  difference.plot.resize(std::min(frames, plot_columns));
  std::uint64_t frame = 0;
  for_each_frame(sides, 0, [&](const double* expected, const double* actual) {
    for (std::size_t c = 0; c < channels; ++c) {
      const double error = std::abs(actual[c] - expected[c]);
      if (std::isfinite(error)) {
        sums[c].add(expected[c], actual[c]);
        difference.peak = std::max(difference.peak, error);
      }
      if (bound.allows(expected[c], actual[c])) continue;
      if (difference.bad_samples++ == 0) {
        difference.first = {frame, c + 1, expected[c], actual[c], bound.at(expected[c])};
      }
      difference.not_finite += std::isfinite(error) ? 0 : 1;
      double& column = difference.plot.at(frame * difference.plot.size() / frames);
      column = std::max(column, std::isfinite(error) ? error : HUGE_VAL);
    }
    ++frame;
  });
  if (frames != 0)
    difference.rms = std::sqrt(error_energy(sums) / static_cast<double>(frames * channels));
  return sums;
}

std::string audio_summary(const AudioDifference& difference) {
  const AudioShape& expected = difference.expected;
  const AudioShape& actual = difference.actual;
  std::vector<std::string> parts;
  if (actual.rate != expected.rate) {
    parts.push_back(fmt::format("the sample rate is {} Hz, not {}", actual.rate, expected.rate));
  }
  if (actual.channels != expected.channels) {
    parts.push_back(
        fmt::format("it has {}, not {}", count_of(actual.channels, "channel"), expected.channels));
  }
  if (actual.frames != expected.frames && actual.rate == expected.rate) {
    parts.push_back(
        fmt::format("the length is {}, not {}", count_of(actual.frames, "frame"), expected.frames));
  }
  if (parts.empty()) {
    parts.push_back(fmt::format("{} of {} {} wrong", difference.bad_samples,
                                count_of(expected.frames * expected.channels, "sample"),
                                difference.bad_samples == 1 ? "is" : "are"));
  }
  if (!difference.cause.empty()) parts.push_back(difference.cause);
  return fmt::to_string(fmt::join(parts, "; "));
}

}  // namespace

bool audio_matches(const Sides& sides, const Tolerance& tolerance) try {
  Sound expected(sides.expected, sides.expected_name);
  Sound actual(sides.actual, sides.actual_name);
  if (expected.rate() != actual.rate() || expected.channels() != actual.channels()) return false;
  const SampleBound bound(tolerance);
  return expected.has_16_bits() && actual.has_16_bits()
             ? samples_match<short>(expected, actual, bound)
             : samples_match<double>(expected, actual, bound);
} catch (const DamagedAudio& damage) {
  if (damage.is_in(sides.expected)) throw;
  return false;
}

Explanation explain_audio(const Sides& sides, const Tolerance& tolerance) try {
  AudioDifference difference{sides.expected_name, shape_of(sides.expected, sides.expected_name),
                             shape_of(sides.actual, sides.actual_name)};
  const AudioShape& expected = difference.expected;
  const AudioShape& actual = difference.actual;
  std::uint64_t distance = UINT64_MAX - 1;
  if (expected.rate == actual.rate && expected.channels == actual.channels) {
    const std::vector<ChannelSums> sums = measure_errors(sides, SampleBound(tolerance), difference);
    difference.cause = likely_cause(sides, difference, sums);
    distance = difference.bad_samples + std::max(expected.frames, actual.frames) -
               std::min(expected.frames, actual.frames);
  }
  return {audio_summary(difference), {difference}, distance};
} catch (const DamagedAudio& damage) {
  if (damage.is_in(sides.expected)) throw;
  return {.summary = damage.what()};
}

}  // namespace assay
