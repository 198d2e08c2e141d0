#include "match/sound.hpp"

#include <fmt/format.h>
#include <sndfile.h>

#include <algorithm>
#include <mutex>

#include "match/sound_layout.hpp"
#include "sys/library.hpp"

namespace assay {
namespace {

struct Sndfile {
  Library library{"libsndfile.so.1"};
  ASSAY_LOADED_AS(open, sf_open_virtual);
  ASSAY_LOADED_AS(close, sf_close);
  ASSAY_LOADED_AS(error, sf_error);
  ASSAY_LOADED_AS(strerror, sf_strerror);
  ASSAY_LOADED_AS(read_double, sf_readf_double);
  ASSAY_LOADED_AS(read_short, sf_readf_short);
  ASSAY_LOADED_AS(open_path, sf_open);
  ASSAY_LOADED_AS(write, sf_write_double);
};

const Sndfile& sndfile() {
  static const Sndfile loaded;
  return loaded;
}

// 0 for an encoding that has no whole number of bytes for each sample.
sf_count_t bytes_per_sample(int format) {
  switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8:
    case SF_FORMAT_ULAW:
    case SF_FORMAT_ALAW:
    case SF_FORMAT_DPCM_8: return 1;
    case SF_FORMAT_PCM_16:
    case SF_FORMAT_DPCM_16: return 2;
    case SF_FORMAT_PCM_24: return 3;
    case SF_FORMAT_PCM_32:
    case SF_FORMAT_FLOAT: return 4;
    case SF_FORMAT_DOUBLE: return 8;
    default: return 0;
  }
}

}  // namespace

bool has_audio_extension(std::string_view path) {
  static constexpr auto extensions = std::to_array<std::string_view>(
      {".8svx", ".aif", ".aifc", ".aiff", ".au",  ".avr",  ".caf", ".flac", ".htk",  ".ircam",
       ".mp2",  ".mp3", ".nist", ".oga",  ".ogg", ".opus", ".paf", ".pvf",  ".rf64", ".sd2",
       ".sds",  ".snd", ".sph",  ".svx",  ".voc", ".w64",  ".wav", ".wve",  ".xi"});
  return std::ranges::any_of(extensions,
                             [&](std::string_view each) { return ends_with_nocase(path, each); });
}

bool starts_as_audio(const Content& content) {
  std::array<char, 64> block{};
  const std::string_view head = content.read(0, block);
  if (head.size() < 24 || !contains(head, '\0')) return false;
  const auto at = [&](std::size_t offset, std::initializer_list<std::string_view> marks) {
    return std::ranges::count(marks, head.substr(offset, 4)) != 0;
  };
  return at(0, {".snd", "dns.", "fLaC", "caff", "riff"}) ||
         (at(0, {"RIFF", "RIFX", "RF64", "FORM"}) && at(8, {"WAVE", "AIFF", "AIFC"})) ||
         (at(0, {"OggS"}) && (contains(head, "vorbis") || contains(head, "OpusHead")));
}

struct Sound::Source {
  const Content& content;
  std::string name;
  SoundLayout layout = layout_of_sound(content);
  SF_INFO info{};
  std::unique_ptr<SNDFILE, decltype(&sf_close)> file{nullptr, sndfile().close};
  sf_count_t offset = 0;  // from the layout's beginning
  std::uint64_t frames_read = 0;
  std::exception_ptr failure;  // it must not be thrown through the library

  static Source& of(void* self) { return *static_cast<Source*>(self); }
  static sf_count_t tell(void* self) { return of(self).offset; }

  static sf_count_t length(void* self) {
    return static_cast<sf_count_t>(of(self).layout.end - of(self).layout.begin);
  }

  static sf_count_t seek(sf_count_t distance, int whence, void* self) {
    // Only the MPEG decoder asks for the end. It would guess the number of frames from that, and
    // libsndfile would stop at the guess.
    if (whence == SEEK_END) return -1;
    const sf_count_t base = whence == SEEK_SET ? 0 : tell(self);
    return of(self).offset = static_cast<sf_count_t>(static_cast<std::uint64_t>(base) + distance);
  }

  static sf_count_t read_bytes(void* buffer, sf_count_t count, void* self) try {
    if (tell(self) < 0 || tell(self) >= length(self)) return 0;
    Source& source = of(self);
    const std::span bytes(static_cast<char*>(buffer), std::min(count, length(self) - tell(self)));
    const std::uint64_t start = source.layout.begin + source.offset;
    const std::size_t got = source.content.read(start, bytes).size();
    const HeaderPatch& patch = source.layout.patch;
    for (std::size_t i = 0; i < patch.bytes.size(); ++i) {
      if (const std::uint64_t at = patch.offset + i - start; at < got) bytes[at] = patch.bytes[i];
    }
    source.offset += static_cast<sf_count_t>(got);
    return static_cast<sf_count_t>(got);
  } catch (const Error&) {
    of(self).failure = std::current_exception();
    return 0;
  }

  [[noreturn]] void fail(std::string_view problem) const {
    if (failure) std::rethrow_exception(failure);
    throw DamagedAudio(content, fmt::format("{} {}", name, problem));
  }

  // Whole frames must account for all the samples' bytes, but for padding. A file that has just
  // been opened stands at its first sample.
  void require_whole_frames() const {
    constexpr std::uint64_t alignment = 8;
    const std::uint64_t frame = bytes_per_sample(info.format) * info.channels;
    if (frame == 0 || !layout.samples_end) return;
    const std::uint64_t end = layout.begin + offset + frame * info.frames;
    const std::uint64_t rest = std::max(end, *layout.samples_end) - end;
    if (rest < alignment && content.read(end, rest) == std::string(rest, '\0')) return;
    fail(fmt::format("is truncated or damaged: its last whole frame leaves {} over",
                     count_of(rest, "byte")));
  }

  // A compressed sound can have counts of its own that stop the decoder. Its last packets may hold
  // only the encoder's padding, so some bytes may be left.
  void require_all_read() const {
    const std::uint64_t slack = frames_read == 0 ? 8 : 8 * kibibyte;
    const std::uint64_t at = layout.begin + offset;
    if (at + slack >= layout.samples_end.value_or(0)) return;
    fail(fmt::format("is damaged, or holds more than one sound: its sound ends at byte {} of {}",
                     at, content.size()));
  }

  // The number that decoding must give, or 0. An MP3's own count includes frames without sound.
  std::uint64_t stated_frames() const {
    if (layout.frames != 0) return layout.frames;
    const bool is_mpeg = (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG;
    return is_mpeg || info.frames == SF_COUNT_MAX ? 0 : info.frames;
  }

  template <typename Sample, typename Read>
  std::span<Sample> read(std::span<Sample> samples, Read read_frames) {
    const sf_count_t wanted = std::ssize(samples) / info.channels;
    const sf_count_t got = read_frames(file.get(), samples.data(), wanted);
    if (failure || got < 0 || sndfile().error(file.get()) != 0) {
      fail(fmt::format("is truncated or damaged: {}", sndfile().strerror(file.get())));
    }
    frames_read += got;
    const std::uint64_t stated = stated_frames();
    if (got < wanted && frames_read < stated) {
      fail(fmt::format("is truncated: it has {} of its {} frames", frames_read, stated));
    }
    if (got < wanted) require_all_read();
    const std::uint64_t extra = stated != 0 && frames_read > stated ? frames_read - stated : 0;
    if (extra > layout.spare_frames) {
      fail(fmt::format("is damaged, or holds more than one sound: it goes on after its {}",
                       count_of(stated, "frame")));
    }
    return samples.first((got - std::min<std::uint64_t>(got, extra)) * info.channels);
  }
};

Sound::Sound(const Content& content, std::string name)
    : source_(new Source{content, std::move(name)}) {
  Source& source = *source_;
  if (content.size() == 0) source.fail("is empty, so it is not audio");
  if (!source.layout.flaw.empty()) source.fail(source.layout.flaw);
  {
    static std::mutex mutex;  // the reason for a failure is kept in a global
    const std::scoped_lock lock(mutex);
    SF_VIRTUAL_IO io{Source::length, Source::seek, Source::read_bytes, nullptr, Source::tell};
    source.file.reset(sndfile().open(&io, SFM_READ, &source.info, &source));
    if (!source.file) {
      source.fail(fmt::format("is not audio, or is truncated: {}", sndfile().strerror(nullptr)));
    }
  }
  source.require_whole_frames();
}

Sound::~Sound() = default;

std::size_t Sound::rate() const { return source_->info.samplerate; }
std::size_t Sound::channels() const { return source_->info.channels; }

bool Sound::has_16_bits() const {
  return (source_->info.format & SF_FORMAT_SUBMASK) == SF_FORMAT_PCM_16;
}

std::span<double> Sound::read(std::span<double> samples) {
  return source_->read(samples, sndfile().read_double);
}

std::span<short> Sound::read(std::span<short> samples) {
  return source_->read(samples, sndfile().read_short);
}

// Not every form can seek.
std::uint64_t Sound::skip(std::uint64_t frames) {
  std::vector<short> block(audio_block);
  std::uint64_t done = 0;
  while (done < frames) {
    const std::size_t wanted = std::min(frames - done, block.size() / channels());
    const std::size_t got = read(std::span(block).first(wanted * channels())).size() / channels();
    if (got == 0) break;
    done += got;
  }
  return done;
}

std::string damage_in(const Content& content, const std::string& name) try {
  Sound(content, name).skip();
  return {};
} catch (const DamagedAudio& damage) {
  return damage.what();
}

void save_wave(const std::string& path, std::size_t rate, std::size_t channels,
               std::span<const double> samples) {
  SF_INFO info{.samplerate = static_cast<int>(rate),
               .channels = static_cast<int>(channels),
               .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
  const std::unique_ptr<SNDFILE, decltype(&sf_close)> file(
      sndfile().open_path(path.c_str(), SFM_WRITE, &info), sndfile().close);
  if (!file ||
      sndfile().write(file.get(), samples.data(), std::ssize(samples)) != std::ssize(samples))
    throw Error(fmt::format("cannot write {}: {}", path, sndfile().strerror(file.get())));
}

}  // namespace assay
