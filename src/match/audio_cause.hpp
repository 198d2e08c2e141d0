// Looks for a usual reason why two sounds differ: silence, gain, polarity, swapped channels or a
// shift in time. It names one only if that explains nearly all of the error.
#pragma once

#include <algorithm>

#include "match/matcher.hpp"
#include "match/sound.hpp"

namespace assay {

// Sums over one channel's samples.
struct ChannelSums {
  double signal = 0;  // of the expected sample, squared
  double error = 0;   // of actual less expected, squared
  double cross = 0;   // of their product

  void add(double expected, double actual) {
    signal += expected * expected;
    error += (actual - expected) * (actual - expected);
    cross += expected * (actual - expected);
  }
};

double error_energy(std::span<const ChannelSums> sums);

// For sounds of one rate and number of channels. Empty if none is found.
std::string likely_cause(const Sides& sides, const AudioDifference& difference,
                         std::span<const ChannelSums> sums);

// Gives `visit` the frames that both sides have, as if the output came `delay` frames earlier.
template <typename Visit>
void for_each_frame(const Sides& sides, std::int64_t delay, Visit visit) {
  Sound expected(sides.expected, sides.expected_name);
  Sound actual(sides.actual, sides.actual_name);
  (delay < 0 ? expected : actual).skip(std::abs(delay));
  std::vector<double> left(audio_block);
  std::vector<double> right(audio_block);
  const std::size_t channels = expected.channels();
  while (const std::size_t size = std::min(expected.read(left).size(), actual.read(right).size())) {
    for (std::size_t i = 0; i < size; i += channels) visit(&left[i], &right[i]);
  }
}

}  // namespace assay
