// Checks that an audio file holds all the sound that it declares, and no other. libsndfile does
// not: it reads what is left of a truncated file, and stops where a header tells it to.
#pragma once

#include "sys/content.hpp"

namespace assay {

// Bytes to be read in place of the file's own.
struct HeaderPatch {
  std::uint64_t offset = 0;
  std::string bytes;
};

struct SoundLayout {
  // What is wrong, worded to follow the file's name. If there is a flaw, the rest means nothing.
  std::string flaw;

  // The part of the file for the decoder, which would take tags and padding for sound or damage.
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  // Lifts a count at which the decoder would stop early.
  HeaderPatch patch;

  // Where the samples end. Null if libsndfile calls them PCM though they are packed.
  std::optional<std::uint64_t> samples_end;
  // The number of frames that decoding must give; 0 if there is none to check.
  std::uint64_t frames = 0;
  // How many more it may give that are only padding.
  std::uint64_t spare_frames = 0;
};

// A file of an unknown kind has no flaw, and is all samples.
SoundLayout layout_of_sound(const Content& content);

}  // namespace assay
