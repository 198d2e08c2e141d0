#include "match/sound.hpp"

#include <fmt/format.h>
#include <sndfile.h>

#include <algorithm>
#include <mutex>

#include "sys/library.hpp"

namespace assay {
namespace {

struct Sndfile {
  Library library{"libsndfile.so.1"};
  decltype(&sf_open_virtual) open = library.function<decltype(sf_open_virtual)>("sf_open_virtual");
  decltype(&sf_close) close = library.function<decltype(sf_close)>("sf_close");
  decltype(&sf_command) command = library.function<decltype(sf_command)>("sf_command");
  decltype(&sf_error) error = library.function<decltype(sf_error)>("sf_error");
  decltype(&sf_strerror) strerror = library.function<decltype(sf_strerror)>("sf_strerror");
  decltype(&sf_readf_double) read_double =
      library.function<decltype(sf_readf_double)>("sf_readf_double");
  decltype(&sf_readf_short) read_short =
      library.function<decltype(sf_readf_short)>("sf_readf_short");
  decltype(&sf_open) open_path = library.function<decltype(sf_open)>("sf_open");
  decltype(&sf_write_double) write = library.function<decltype(sf_write_double)>("sf_write_double");
};

const Sndfile& sndfile() {
  static const Sndfile loaded;
  return loaded;
}

// libsndfile reads what is left of a file that was cut short, and says so only in its log, as
// "data : 88200 (should be 100)".
bool logs_missing_data(std::string_view log) {
  // Who writes to a pipe cannot go back to the header, and puts a huge length there.
  constexpr std::uint64_t unknown_length = 0x7E000000;
  return std::ranges::any_of(split_lines(log), [](std::string_view line) {
    if (contains(line, "lacks an end-of-stream")) return true;
    line = trim(line);
    if (!consume_nocase(line, "data") && !consume(line, "SSND") && !consume(line, "riff"))
      return false;
    line = trim_left(line.substr(line.find(':') + 1));
    const auto stated = consume_number(line);
    return stated && *stated < unknown_length && consume(line, " (should be ") &&
           consume_number(line) < stated;
  });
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
  SF_INFO info{};
  std::unique_ptr<SNDFILE, decltype(&sf_close)> file{nullptr, sndfile().close};
  sf_count_t offset = 0;
  sf_count_t frames_read = 0;
  std::exception_ptr failure;  // it must not be thrown through the library

  static Source& of(void* self) { return *static_cast<Source*>(self); }
  static sf_count_t length(void* self) { return static_cast<sf_count_t>(of(self).content.size()); }
  static sf_count_t tell(void* self) { return of(self).offset; }

  static sf_count_t seek(sf_count_t distance, int whence, void* self) {
    const sf_count_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? tell(self) : length(self);
    return of(self).offset = static_cast<sf_count_t>(static_cast<std::uint64_t>(base) + distance);
  }

  static sf_count_t read_bytes(void* buffer, sf_count_t count, void* self) try {
    const std::span bytes(static_cast<char*>(buffer), count);
    const sf_count_t got = std::ssize(of(self).content.read(tell(self), bytes));
    of(self).offset += got;
    return got;
  } catch (const Error&) {
    of(self).failure = std::current_exception();
    return 0;
  }

  [[noreturn]] void fail(std::string_view problem) const {
    if (failure) std::rethrow_exception(failure);
    throw DamagedAudio(content, fmt::format("{} {}", name, problem));
  }

  template <typename Sample, typename Read>
  std::span<Sample> read(std::span<Sample> samples, Read read_frames) {
    const sf_count_t wanted = std::ssize(samples) / info.channels;
    const sf_count_t got = read_frames(file.get(), samples.data(), wanted);
    frames_read += got;
    if (failure || sndfile().error(file.get()) != 0) {
      fail(fmt::format("is truncated or damaged: {}", sndfile().strerror(file.get())));
    }
    // An MP3's length is only an estimate.
    if (got < wanted && frames_read < info.frames && info.frames != SF_COUNT_MAX &&
        (info.format & SF_FORMAT_TYPEMASK) != SF_FORMAT_MPEG) {
      fail(fmt::format("is truncated: it has {} of its {} frames", frames_read, info.frames));
    }
    return samples.first(got * info.channels);
  }
};

Sound::Sound(const Content& content, std::string name)
    : source_(new Source{content, std::move(name)}) {
  Source& source = *source_;
  if (content.size() == 0) source.fail("is empty, so it is not audio");
  {
    static std::mutex mutex;  // the reason for a failure is kept in a global
    const std::scoped_lock lock(mutex);
    SF_VIRTUAL_IO io{Source::length, Source::seek, Source::read_bytes, nullptr, Source::tell};
    source.file.reset(sndfile().open(&io, SFM_READ, &source.info, &source));
    if (!source.file) {
      source.fail(fmt::format("is not audio, or is truncated: {}", sndfile().strerror(nullptr)));
    }
  }
  std::array<char, 4096> log{};
  sndfile().command(source.file.get(), SFC_GET_LOG_INFO, log.data(), log.size() - 1);
  if (logs_missing_data(log.data())) source.fail("is truncated: its header promises more data");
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
