// Compares two sounds: rate, channels, length and every sample. Nothing else in a file counts.
#pragma once

#include "match/matcher.hpp"
#include "match/sound.hpp"

namespace assay {

// An output that is damaged does not match. A reference that is throws DamagedAudio.
bool audio_matches(const Sides& sides, const Tolerance& tolerance);

Explanation explain_audio(const Sides& sides, const Tolerance& tolerance);

}  // namespace assay
