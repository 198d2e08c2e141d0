#include "match/audio_cause.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace assay {
namespace {

// The share of the error's energy that a cause may leave.
constexpr double unexplained_share = 0.02;
// Frames in which swaps and shifts are looked for, and the longest shift that is tried there.
constexpr std::int64_t probe_frames = 4096;
constexpr std::size_t most_probed_channels = 32;

std::string gain_text(double gain) {
  if (std::abs(gain) < 1e-4) return "silence";
  if (std::abs(gain + 1) < 1e-3) return "inverted polarity";
  return fmt::format("{}a constant gain of {:.4g} ({:+.2f} dB)",
                     gain < 0 ? "inverted polarity and " : "", std::abs(gain),
                     20 * std::log10(std::abs(gain)));
}

// By the best gain for each channel.
std::string gain_cause(std::span<const ChannelSums> sums) {
  const double allowed = unexplained_share * error_energy(sums);
  double left = 0;
  std::map<std::string, std::vector<std::size_t>> channels;
  std::size_t sounding = 0;
  ChannelSums all;
  for (std::size_t c = 0; c < sums.size(); ++c) {
    const ChannelSums& sum = sums[c];
    const double change = sum.signal > 0 ? sum.cross / sum.signal : 0;
    left += sum.error - change * sum.cross;
    sounding += sum.signal > 0 ? 1 : 0;
    all = {all.signal + sum.signal, all.error + sum.error, all.cross + sum.cross};
    if (sum.error > allowed / static_cast<double>(sums.size()))
      channels[gain_text(1 + change)].push_back(c + 1);
  }
  if (left > allowed || sounding == 0) return {};
  if (all.error - all.cross * all.cross / all.signal <= allowed)
    return gain_text(1 + all.cross / all.signal);
  std::vector<std::string> parts;
  parts.reserve(channels.size());
  for (const auto& [text, numbers] : channels) {
    parts.push_back(fmt::format("{} in channel {}", text, fmt::join(numbers, ", ")));
  }
  return clip(fmt::to_string(fmt::join(parts, ", and ")), 300);
}

// The frames around the first bad one.
class Probe {
 public:
  Probe(const Content& content, const AudioDifference& difference)
      : channels_(difference.expected.channels),
        lead_(std::min<std::int64_t>(static_cast<std::int64_t>(difference.first.frame),
                                     probe_frames)),
        samples_((lead_ + 2 * probe_frames) * channels_) {
    Sound sound(content, "the audio");
    sound.skip(difference.first.frame - lead_);
    sound.read(samples_);
  }

  // `frame` counts from the first bad one. Past either end is silence.
  double at(std::int64_t frame, std::size_t channel) const {
    return frame < -lead_ ? 0 : samples_[(lead_ + frame) * channels_ + channel];
  }

 private:
  std::size_t channels_;
  std::int64_t lead_;
  std::vector<double> samples_;
};

// Guesses from the probes, and checks each guess against the whole of both sounds.
class CauseSearch {
 public:
  CauseSearch(const Sides& sides, const AudioDifference& difference, double error)
      : sides_(sides),
        difference_(difference),
        error_(error),
        expected_(sides.expected, difference),
        actual_(sides.actual, difference),
        in_place_(difference.expected.channels) {
    std::iota(in_place_.begin(), in_place_.end(), 0);
  }

  std::string swapped_channels() const {
    std::vector<std::size_t> sources = in_place_;
    std::vector<std::string> moves;
    for (const std::size_t c : in_place_) {
      double best = distance(c, c, 0, HUGE_VAL);
      for (const std::size_t source : in_place_) {
        if (const double found = distance(source, c, 0, best); found < best) {
          best = found;
          sources[c] = source;
        }
      }
      if (sources[c] != c) moves.push_back(fmt::format("{} holds {}", c + 1, sources[c] + 1));
    }
    if (moves.empty() || !explains(0, sources)) return {};
    return fmt::format("{} channels ({})",
                       std::ranges::is_permutation(sources, in_place_) ? "swapped" : "copied",
                       fmt::join(moves, ", "));
  }

  std::string shift() const {
    const auto extra =
        static_cast<std::int64_t>(difference_.actual.frames - difference_.expected.frames);
    for (const std::int64_t delay : {extra, best_delay()}) {
      if (delay == 0 || !explains(delay, in_place_)) continue;
      return fmt::format("a shift by {} ({:.4g} ms {})", count_of(std::abs(delay), "sample"),
                         1000.0 * static_cast<double>(std::abs(delay)) /
                             static_cast<double>(difference_.expected.rate),
                         delay > 0 ? "late" : "early");
    }
    return {};
  }

 private:
  // It gives up at `enough`.
  double distance(std::size_t source, std::size_t channel, std::int64_t delay,
                  double enough) const {
    // The probe must stay within both sounds, or the silence after them would count.
    const std::uint64_t common = std::min(difference_.expected.frames, difference_.actual.frames);
    const std::int64_t frames =
        std::min(probe_frames,
                 static_cast<std::int64_t>(common - difference_.first.frame) - std::abs(delay));
    if (delay != 0 && frames < std::min(std::abs(delay), probe_frames / 16)) return HUGE_VAL;
    double sum = 0;
    for (std::int64_t i = 0; i < frames && sum < enough; ++i) {
      const double error = actual_.at(i + std::max<std::int64_t>(delay, 0), channel) -
                           expected_.at(i - std::min<std::int64_t>(delay, 0), source);
      sum += error * error;
    }
    return sum;
  }

  // A periodic sound fits at many delays: a longer one must be clearly better.
  std::int64_t best_delay() const {
    const std::size_t channel = difference_.first.channel - 1;
    std::int64_t best = 0;
    double enough = distance(channel, channel, 0, HUGE_VAL) / 2;
    for (std::int64_t length = 1; length < probe_frames; ++length) {
      for (const std::int64_t delay : {length, -length}) {
        if (const double found = distance(channel, channel, delay, enough); found < enough) {
          best = delay;
          enough = found / 2;
        }
      }
    }
    return best;
  }

  bool explains(std::int64_t delay, std::span<const std::size_t> sources) const {
    ChannelSums all;
    for_each_frame(sides_, delay, [&](const double* expected, const double* actual) {
      for (std::size_t c = 0; c < sources.size(); ++c) all.add(expected[sources[c]], actual[c]);
    });
    // An overlap that holds little but silence proves nothing.
    return all.error <= unexplained_share * std::min(error_, all.signal) &&
           all.signal > error_ / 20;
  }

  const Sides& sides_;
  const AudioDifference& difference_;
  double error_;
  Probe expected_;
  Probe actual_;
  std::vector<std::size_t> in_place_;
};

}  // namespace

double error_energy(std::span<const ChannelSums> sums) {
  double energy = 0;
  for (const ChannelSums& sum : sums) energy += sum.error;
  return energy;
}

std::string likely_cause(const Sides& sides, const AudioDifference& difference,
                         std::span<const ChannelSums> sums) {
  if (difference.bad_samples == 0 || difference.not_finite != 0) return {};
  const bool probed = sums.size() <= most_probed_channels;
  std::string cause = gain_cause(sums);
  // Silence may be no more than the start of a sound that comes late.
  if (probed && (cause.empty() || difference.actual.frames != difference.expected.frames)) {
    const CauseSearch search(sides, difference, error_energy(sums));
    std::string moved = search.swapped_channels();
    if (moved.empty()) moved = search.shift();
    if (!moved.empty()) cause = std::move(moved);
  }
  return cause.empty() ? "" : "likely cause: " + cause;
}

}  // namespace assay
