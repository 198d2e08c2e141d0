#include "report/html/waveforms.hpp"

#include <algorithm>
#include <cmath>

#include "match/audio_cause.hpp"
#include "sys/file.hpp"

namespace assay::html {
namespace {

constexpr double columns = 800;
constexpr std::uint64_t drawn_channels = 8;
constexpr double played_seconds = 30;
constexpr std::uint64_t played_samples = 4'000'000;

double seconds_of(std::uint64_t frames, const AudioShape& shape) {
  return static_cast<double>(frames) / static_cast<double>(shape.rate);
}

// The time that all tracks are drawn over, and where their players start.
struct Axis {
  double seconds = 0;
  double played_from = 0;
};

// Takes a sound a frame at a time, and keeps its outline and the part to play.
class Track {
 public:
  Track(const AudioShape& shape, const Axis& axis)
      : shape_(shape), axis_(axis), outlines_(std::min(shape.channels, drawn_channels)) {}

  void add(const double* samples) {
    const double time = seconds_of(frames_++, shape_);
    const auto column = static_cast<std::size_t>(time / axis_.seconds * columns);
    const bool played = time >= axis_.played_from && time < axis_.played_from + played_seconds &&
                        played_.size() < played_samples;
    for (std::size_t c = 0; c < shape_.channels; ++c) {
      const double sample = std::isfinite(samples[c]) ? samples[c] : 0;
      peak_ = std::max(peak_, std::abs(sample));
      if (played) played_.push_back(sample);
      if (c >= outlines_.size()) continue;
      if (outlines_[c].size() <= column) outlines_[c].resize(column + 1, {sample, sample});
      auto& [low, high] = outlines_[c].back();
      low = std::min(low, sample);
      high = std::max(high, sample);
    }
  }

  void add_all(const Content& content) {
    Sound sound(content, "");
    std::vector<double> block(audio_block);
    while (const std::size_t size = sound.read(block).size()) {
      for (std::size_t i = 0; i < size; i += shape_.channels) add(&block[i]);
    }
  }

  // A faint difference is `amplified`, so that it can be heard.
  Json finish(std::string_view name, bool amplified, Attachments& attachments) {
    Json outlines = Json::array();
    for (const auto& outline : outlines_) {
      Json& points = outlines.emplace_back(Json::array());
      for (const auto& [low, high] : outline) {
        for (const double level : {low, high})
          points.push_back(peak_ > 0 ? std::lround(level / peak_ * 100) : 0);
      }
    }
    const double gain = amplified && peak_ > 0 ? std::clamp(0.5 / peak_, 1.0, 1e9) : 1;
    Json track{{"name", name}, {"peak", peak_}, {"gain", gain}, {"outlines", std::move(outlines)}};
    if (played_.empty() || !attachments.has_room_for(2 * played_.size())) return track;
    for (double& sample : played_) sample = std::clamp(sample * gain, -1.0, 1.0);
    const Attachments::Slot slot = attachments.next(".wav");
    save_wave(slot.path, shape_.rate, shape_.channels, played_);
    track["link"] = slot.link;
    return track;
  }

 private:
  AudioShape shape_;
  Axis axis_;
  std::uint64_t frames_ = 0;
  double peak_ = 0;
  std::vector<std::vector<std::pair<double, double>>> outlines_;
  std::vector<double> played_;
};

Axis axis_of(const AudioDifference& difference) {
  const AudioShape& shape = difference.expected;
  const double seconds = std::max(seconds_of(shape.frames, shape),
                                  seconds_of(difference.actual.frames, difference.actual));
  const double lead = seconds_of(difference.first.frame, shape) - 2;
  return {seconds, seconds > played_seconds ? std::max(lead, 0.0) : 0};
}

}  // namespace

Json waveforms(const Verdict& verdict, const AudioDifference& difference,
               Attachments& attachments) {
  const std::string reference = reference_called(verdict, difference.expected_name);
  const Recording* recording = recording_against(verdict, difference.expected_name);
  if (recording == nullptr || !is_file(recording->output) ||
      fingerprint_of_file(reference) != recording->fingerprints.at(reference)) {
    return {};
  }
  const Content expected = Content::of_file(reference);
  const Content actual = Content::of_file(recording->output);
  const Axis axis = axis_of(difference);
  const AudioShape& shape = difference.expected;
  // Two outputs may have references of one name.
  if (actual.size() != recording->output_size || !damage_in(actual, "").empty() ||
      Sound(expected, "").channels() != shape.channels ||
      Sound(actual, "").channels() != difference.actual.channels || axis.seconds == 0) {
    return {};
  }

  Json tracks = Json::array();
  const auto add_whole = [&](std::string_view name, const Content& content, const AudioShape& own) {
    Track track(own, axis);
    track.add_all(content);
    tracks.push_back(track.finish(name, false, attachments));
  };
  add_whole("expected", expected, shape);
  add_whole("actual", actual, difference.actual);
  if (shape.rate == difference.actual.rate && shape.channels == difference.actual.channels) {
    Track track(shape, axis);
    std::vector<double> errors(shape.channels);
    for_each_frame({expected, actual}, 0, [&](const double* left, const double* right) {
      for (std::size_t c = 0; c < errors.size(); ++c) errors[c] = right[c] - left[c];
      track.add(errors.data());
    });
    tracks.push_back(track.finish("difference", true, attachments));
  }
  Json all{{"seconds", axis.seconds},
           {"columns", columns},
           {"played_from", axis.played_from},
           {"tracks", std::move(tracks)}};
  if (difference.bad_samples != 0) all["first_bad"] = seconds_of(difference.first.frame, shape);
  return all;
}

}  // namespace assay::html
