// Reads audio of any length, in any form that libsndfile knows.
#pragma once

#include <memory>

#include "model/diagnostic.hpp"
#include "sys/content.hpp"

namespace assay {

bool has_audio_extension(std::string_view path);

// It has the signature of a common audio file. libsndfile's own guess would take other data too.
bool starts_as_audio(const Content& content);

// The content is no audio, or is cut short.
class DamagedAudio : public Error {
 public:
  DamagedAudio(const Content& content, std::string message)
      : Error(std::move(message)), content_(&content) {}
  bool is_in(const Content& content) const { return content_ == &content; }

 private:
  const Content* content_;
};

class Sound {
 public:
  // `name` is for messages.
  Sound(const Content& content, std::string name);
  ~Sound();

  std::size_t rate() const;
  std::size_t channels() const;
  bool has_16_bits() const;

  // These fill `samples` with whole frames unless the sound ends, and return the filled part.
  // A double's full scale is 1.
  std::span<double> read(std::span<double> samples);
  std::span<short> read(std::span<short> samples);

  // Returns the number of frames that it passed over.
  std::uint64_t skip(std::uint64_t frames = UINT64_MAX);

 private:
  struct Source;
  std::unique_ptr<Source> source_;
};

// Reads all of it. Empty if it is whole, else what DamagedAudio would say.
std::string damage_in(const Content& content, const std::string& name);

// As 16-bit WAV, which any player takes. The samples must lie within full scale.
void save_wave(const std::string& path, std::size_t rate, std::size_t channels,
               std::span<const double> samples);

// Samples to read at a time.
inline constexpr std::size_t audio_block = 64 * kibibyte;

}  // namespace assay
