#include "match/sound_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

namespace assay {
namespace {

constexpr std::endian big = std::endian::big;
constexpr std::endian little = std::endian::little;
constexpr std::uint64_t most_padding = 4 * kibibyte;

std::uint64_t integer_in(std::string_view bytes, std::endian order) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    value = value << 8U | static_cast<std::uint8_t>(bytes[order == big ? i : bytes.size() - 1 - i]);
  }
  return value;
}

// Who writes to a pipe cannot go back to the header, and puts a huge length there.
bool means_unknown(std::uint64_t length, std::size_t width) {
  return width == 4 ? length >= 0x7E000000 : length == UINT32_MAX || length >= INT64_MAX / 2;
}

// Reads the fields of a file, and gathers its layout. Fields past the end of the file are 0.
class LayoutSurvey {
 public:
  explicit LayoutSurvey(const Content& content) : content_(content) {
    layout.begin = after_id3v2(0);
    layout.samples_end = layout.end = size();
  }

  std::uint64_t size() const { return content_.size(); }
  std::string bytes(std::uint64_t at, std::size_t count) const { return content_.read(at, count); }
  bool has(std::uint64_t at, std::string_view mark) const { return bytes(at, mark.size()) == mark; }

  std::uint64_t integer(std::uint64_t at, std::size_t width, std::endian order = big) const {
    std::string field = bytes(at, width);
    field.resize(width);
    return integer_in(field, order);
  }

  // An integer with 7 bits in each byte, as in MIDI and ID3.
  std::uint64_t septets(std::uint64_t at, std::size_t width, std::endian order) const {
    const std::uint64_t field = integer(at, width, order);
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < width; ++i) value |= (field >> 8 * i & 0x7FU) << 7 * i;
    return value;
  }

  // Where the APE and ID3v1 tags that end the file begin.
  std::uint64_t last_tags() const {
    std::uint64_t at = size();
    if (at >= 128 && has(at - 128, "TAG")) at -= 128;
    if (at < 32 || !has(at - 32, "APETAGEX")) return at;
    const bool has_header = integer(at - 9, 1) >= 0x80;
    const std::uint64_t length = integer(at - 20, 4, little) + (has_header ? 32 : 0);
    return length <= at ? at - length : at;
  }

  // False, with a flaw, if the file lacks some of these bytes.
  bool require(std::uint64_t at, std::uint64_t length) {
    const std::uint64_t present = size() - std::min(at, size());
    if (at <= size() && length <= present) return true;
    layout.flaw = fmt::format("is truncated: it has {} of its {} bytes", size(), at + length);
    return false;
  }

  // Only tags and padding may follow. After an empty sound, zeros are more likely to be silence
  // whose length was never filled in.
  void require_end(std::uint64_t at, bool sound_is_empty = false) {
    at = after_id3v2(at);
    const std::uint64_t rest = std::max(at, last_tags()) - at;
    if (rest < (sound_is_empty ? 1 : most_padding) &&
        bytes(at, rest).find_first_not_of('\0') == std::string::npos) {
      return;
    }
    layout.flaw = fmt::format(
        "is damaged, or holds more than one sound: its sound ends at byte {} of {}", at, size());
  }

  // For a file that has nothing of its own after the samples.
  void require_samples(std::uint64_t at, std::uint64_t length) {
    if (!require(at, length)) return;
    layout.samples_end = layout.end = at + length;
    require_end(at + length, length == 0);
  }

  SoundLayout layout;

 private:
  std::uint64_t after_id3v2(std::uint64_t at) const {
    while (has(at, "ID3")) {
      const bool has_footer = (integer(at + 5, 1) & 0x10U) != 0;
      const std::uint64_t next = at + (has_footer ? 20 : 10) + septets(at + 6, 4, big);
      if (next > size()) break;
      at = next;
    }
    return at;
  }

  const Content& content_;
};

// A container that is a row of chunks, each with an id and a length.
struct ChunkedForm {
  std::string_view magic;
  std::string_view type;  // at offset 8
  std::string_view sound_id;
  std::endian order = big;
  std::size_t first_chunk = 12;
  std::size_t id_width = 4;
  std::size_t length_width = 4;
  std::size_t alignment = 2;
  std::size_t sound_preamble = 0;  // the bytes of the sound's chunk that come before its samples
  bool length_counts_header = false;
  bool decoder_overruns = false;  // libsndfile can take the chunks after the sound for samples
};

constexpr auto chunked_forms = std::to_array<ChunkedForm>({
    {.magic = "RIFF",
     .type = "WAVE",
     .sound_id = "data",
     .order = little,
     .decoder_overruns = true},
    {.magic = "RIFX", .type = "WAVE", .sound_id = "data", .decoder_overruns = true},
    {"RF64", "WAVE", "data", little},
    {.magic = "FORM", .type = "AIF", .sound_id = "SSND", .sound_preamble = 8},
    {.magic = "FORM", .type = "8SVX", .sound_id = "BODY", .decoder_overruns = true},
    {.magic = "FORM", .type = "16SV", .sound_id = "BODY", .decoder_overruns = true},
    {.magic = "caff",
     .type = "desc",
     .sound_id = "data",
     .first_chunk = 8,
     .length_width = 8,
     .sound_preamble = 4},
    {.magic = "riff",
     .sound_id = "data",
     .order = little,
     .first_chunk = 40,
     .id_width = 16,
     .length_width = 8,
     .alignment = 8,
     .length_counts_header = true,
     .decoder_overruns = true},
});

struct SoundChunk {
  std::string id;
  std::uint64_t body = 0;
  std::uint64_t length = 0;
};

SoundChunk chunk_at(const LayoutSurvey& file, const ChunkedForm& form, std::uint64_t at) {
  const std::size_t header = form.id_width + form.length_width;
  const std::uint64_t length = file.integer(at + form.id_width, form.length_width, form.order);
  // A length that is less than its own header wraps round, and so means "unknown".
  return {file.bytes(at, 4), at + header, length - (form.length_counts_header ? header : 0)};
}

// A whole chunk that is neither more sound nor the start of another file.
bool is_metadata(const LayoutSurvey& file, const ChunkedForm& form, const SoundChunk& chunk) {
  const auto is_printable = [](char c) { return c >= ' ' && c <= '~'; };
  return chunk.body <= file.size() && chunk.length <= file.size() - chunk.body &&
         (form.id_width > 4 || std::ranges::all_of(chunk.id, is_printable)) &&
         chunk.id != form.sound_id &&
         std::ranges::count(chunked_forms, chunk.id, &ChunkedForm::magic) == 0;
}

// Passes over the metadata chunks that follow a chunk. Some writers leave out the padding.
std::uint64_t after_metadata(const LayoutSurvey& file, const ChunkedForm& form, SoundChunk chunk) {
  while (true) {
    const std::uint64_t end = chunk.body + chunk.length;
    const std::uint64_t padded = end + (form.alignment - chunk.length) % form.alignment;
    chunk = chunk_at(file, form, padded);
    if (!is_metadata(file, form, chunk)) chunk = chunk_at(file, form, end);
    if (!is_metadata(file, form, chunk)) {
      return chunk.id == form.sound_id || chunk.id.starts_with("ID3") ? end : padded;
    }
  }
}

void survey_chunks(LayoutSurvey& file, const ChunkedForm& form) {
  const std::uint64_t begin = file.layout.begin;
  SoundChunk sound =
      chunk_at(file, form, after_metadata(file, form, {.body = begin + form.first_chunk}));
  if (sound.id != form.sound_id || sound.body > file.size()) {
    file.layout.flaw = fmt::format("is truncated or damaged: it has no {} chunk", form.sound_id);
    return;
  }
  std::size_t width = form.length_width;
  if (file.has(begin + 12, "ds64") && form.magic == "RF64") {
    width = 8;
    sound.length = file.integer(begin + 28, width, little);
  }
  if (sound.length > file.size() - sound.body && means_unknown(sound.length, width)) return;
  if (!file.require(sound.body, sound.length)) return;
  const std::uint64_t end = sound.body + sound.length;
  file.layout.samples_end = end;
  if (form.decoder_overruns) file.layout.end = end;
  file.require_end(after_metadata(file, form, sound), sound.length <= form.sound_preamble);
}

void survey_au(LayoutSurvey& file, std::uint64_t begin) {
  const std::endian order = file.has(begin, ".snd") ? big : little;
  const std::uint64_t samples = begin + file.integer(begin + 4, 4, order);
  const std::uint64_t length = file.integer(begin + 8, 4, order);
  if (samples + length <= file.size() || !means_unknown(length, 4)) {
    file.require_samples(samples, length);
  }
}

// Every page must be the next one of the first stream, up to the page that is marked as its last.
void survey_ogg(LayoutSurvey& file, std::uint64_t at) {
  constexpr std::size_t header = 27;
  const std::uint64_t stream = file.integer(at + 14, 4, little);
  for (std::uint64_t number = file.integer(at + 18, 4, little);; ++number) {
    const std::string page = file.bytes(at, header + UINT8_MAX);
    const auto field = [&](std::size_t offset, std::size_t width) {
      return integer_in(std::string_view(page).substr(offset, width), little);
    };
    if (page.size() < header) {
      file.layout.flaw = "is truncated: its last page is missing";
      return;
    }
    if (!page.starts_with("OggS") || field(14, 4) != stream || field(18, 4) != number) {
      file.layout.flaw = fmt::format(
          "is damaged, or holds more than one stream: its next page is not at byte {}", at);
      return;
    }
    std::uint64_t length = header + field(26, 1);
    for (const char segment : page.substr(header, field(26, 1))) {
      length += static_cast<std::uint8_t>(segment);
    }
    if (!file.require(at, length)) return;
    at += length;
    if ((field(5, 1) & 4U) != 0) break;
  }
  file.layout.samples_end = file.layout.end = at;
  file.require_end(at);
}

// Frames state no length, so only the decoder can walk them. Without the count it goes on to the
// end, and reports whatever is not a frame.
void survey_flac(LayoutSurvey& file, std::uint64_t begin) {
  const std::uint64_t field = file.integer(begin + 21, 5);
  file.layout.frames = field & 0xF'FFFF'FFFFU;
  file.layout.patch = {begin + 21, {static_cast<char>(field >> 32U & 0xF0U), 0, 0, 0, 0}};
  file.layout.end = std::max(begin, file.last_tags());
  file.layout.samples_end.reset();
}

struct MpegHeader {
  std::uint64_t bits = 0;

  std::uint64_t version() const { return bits >> 19U & 3U; }  // 3 is MPEG-1, 2 is 2, and 0 is 2.5
  std::uint64_t layer() const { return 4 - (bits >> 17U & 3U); }
  bool is_mono() const { return (bits >> 6U & 3U) == 3; }

  // What is the same in all the frames of a sound.
  std::pair<std::uint64_t, bool> form() const { return {bits & 0xFFFE0C00U, is_mono()}; }

  // Of the frame, in bytes. 0 if this is no header, or if the bit rate is the "free" one.
  std::uint64_t length() const {
    static constexpr std::array<std::array<std::uint16_t, 16>, 5> kilobits{{
        {0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448},
        {0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},
        {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
        {0, 32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256},
        {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
    }};
    static constexpr std::array<std::uint64_t, 4> rates{44100, 48000, 32000};
    const bool is_first = version() == 3;
    const std::uint64_t rate = rates[bits >> 10U & 3U] / (is_first ? 1 : version() == 2 ? 2 : 4);
    if (bits >> 21U != 0x7FF || version() == 1 || layer() == 4 || rate == 0) return 0;
    const std::uint64_t row = is_first ? layer() - 1 : layer() == 1 ? 3 : 4;
    const std::uint64_t bit_rate = kilobits[row][bits >> 12U & 15U] * std::uint64_t{1000};
    if (bit_rate == 0) return 0;
    const std::uint64_t padding = bits >> 9U & 1U;
    if (layer() == 1) return (12 * bit_rate / rate + padding) * 4;
    return (layer() == 3 && !is_first ? 72 : 144) * bit_rate / rate + padding;
  }
};

// The first frame may hold a count of the others in place of sound, and the decoder obeys it.
void survey_mpeg(LayoutSurvey& file, std::uint64_t at) {
  const MpegHeader first{file.integer(at, 4)};
  if (first.length() == 0) return;
  const std::uint64_t tag =
      at + 4 + (first.version() == 3 ? (first.is_mono() ? 17 : 32) : (first.is_mono() ? 9 : 17));
  const bool has_count =
      (file.has(tag, "Xing") || file.has(tag, "Info")) && (file.integer(tag + 4, 4) & 1U) != 0;
  const std::uint64_t stated = has_count ? file.integer(tag + 8, 4) : 0;
  std::uint64_t count = 0;
  for (; stated == 0 || count <= stated; ++count) {
    const MpegHeader header{file.integer(at, 4)};
    if (header.length() == 0 || header.form() != first.form()) break;
    if (!file.require(at, header.length())) return;
    at += header.length();
  }
  file.layout.samples_end = file.layout.end = at;
  file.require_end(at);
  if (count <= stated) {
    file.layout.flaw =
        fmt::format("is truncated: it has {} of its {} MPEG frames", count - 1, stated);
  }
}

// libsndfile reads all the blocks as one. sox states a length that is 8 too small, and a length
// wraps round at 16 MiB.
void survey_voc(LayoutSurvey& file, std::uint64_t begin) {
  constexpr std::uint64_t slack = 9;
  std::uint64_t at = begin + file.integer(begin + 20, 2, little);
  while (file.size() < 16 * mebibyte && at + slack < file.size() && file.integer(at, 1) != 0) {
    const std::uint64_t length = 4 + file.integer(at + 1, 3, little);
    if (!file.require(at, length)) return;
    at += length;
  }
  if (at < file.size() && file.integer(file.size() - 1, 1) != 0) {
    file.layout.flaw = "is truncated: its last block is missing";
  }
}

// libsndfile gives silence in place of the last packet, unless the count promises more packets.
void survey_sds(LayoutSurvey& file, std::uint64_t begin) {
  constexpr std::uint64_t packet = 127;
  constexpr std::uint64_t payload = 120;
  const std::uint64_t bits = std::clamp<std::uint64_t>(file.integer(begin + 6, 1), 8, 28);
  const std::uint64_t per_packet = payload / std::min<std::uint64_t>(bits / 7 + 1, 4);
  const std::uint64_t frames = file.septets(begin + 10, 3, little);
  file.require_samples(begin + 21, (frames + per_packet - 1) / per_packet * packet);
  file.layout.samples_end.reset();
  if (frames == 0) return;
  file.layout.frames = frames;
  file.layout.patch = {begin + 10, "\x7F\x7F\x7F"};
  file.layout.spare_frames = UINT64_MAX;
}

// Two matrices: the sample rate, and the samples.
void survey_mat4(LayoutSurvey& file, std::uint64_t begin) {
  static constexpr std::array<std::uint64_t, 10> widths{8, 4, 4, 2, 2, 1};
  const std::endian order = file.integer(begin, 4) == 0 ? little : big;
  const std::uint64_t matrix = begin + 28 + file.integer(begin + 16, 4, order);
  const auto field = [&](std::size_t index) { return file.integer(matrix + 4 * index, 4, order); };
  file.require_samples(matrix + 20 + field(4), widths[field(0) / 10 % 10] * field(1) * field(2));
}

// The matrix with the sample rate is optional, and a matrix is padded to 8 bytes.
void survey_mat5(LayoutSurvey& file, std::uint64_t begin) {
  const std::endian order = file.has(begin + 126, "IM") ? little : big;
  std::uint64_t matrix = begin + 128;
  if (file.integer(matrix + 32, 4, order) == 1 && file.integer(matrix + 36, 4, order) == 1) {
    matrix += 8 + file.integer(matrix + 4, 4, order);
  }
  file.layout.frames = file.integer(matrix + 36, 4, order);
  file.layout.spare_frames = 7;
}

void survey_nist(LayoutSurvey& file, std::uint64_t begin) {
  constexpr std::string_view key = "sample_count -i ";
  const std::string header = file.bytes(begin, kibibyte);
  const std::size_t at = header.find(key);
  if (at > header.find("end_head") || at == std::string::npos) return;
  std::string_view value = std::string_view(header).substr(at + key.size());
  file.layout.frames = consume_number(value).value_or(0);
}

// 24-bit samples come in blocks of 32 bytes for each channel.
void survey_paf(LayoutSurvey& file, std::uint64_t begin) {
  const std::endian order = file.has(begin, " paf") ? big : little;
  const std::uint64_t block = 32 * file.integer(begin + 20, 4, order);
  const std::uint64_t samples = begin + 2 * kibibyte;
  if (file.integer(begin + 16, 4, order) != 1 || block == 0 || !file.require(samples, 0)) return;
  file.require(samples, (file.size() - samples + block - 1) / block * block);
  file.layout.samples_end.reset();
}

// libsndfile itself writes a length of 0, and reads to the end of the file.
void survey_xi(LayoutSurvey& file, std::uint64_t begin) {
  const std::uint64_t samples = begin + 298 + 40 * file.integer(begin + 296, 2, little);
  file.require(samples, file.integer(begin + 298, 4, little));
}

template <std::uint64_t Offset, std::endian Order>
void survey_frame_count(LayoutSurvey& file, std::uint64_t begin) {
  const std::uint64_t frames = file.integer(begin + Offset, 4, Order);
  if (!means_unknown(frames, 4)) file.layout.frames = frames;
}

struct OtherForm {
  std::string_view magic;
  void (*survey)(LayoutSurvey&, std::uint64_t begin);
};

// IRCAM and PVF state no length. libsndfile knows HTK by its length, so it checks that itself.
constexpr auto other_forms = std::to_array<OtherForm>({
    {".snd", survey_au},
    {"dns.", survey_au},
    {"OggS", survey_ogg},
    {"fLaC", survey_flac},
    {"\xFF", survey_mpeg},
    {"Creative", survey_voc},
    {"\xF0\x7E", survey_sds},
    {{"\0\0\0\0\1\0\0\0\1\0\0\0", 12}, survey_mat4},
    {{"\0\0\3\xE8\0\0\0\1\0\0\0\1", 12}, survey_mat4},
    {"MATLAB 5", survey_mat5},
    {"NIST", survey_nist},
    {" paf", survey_paf},
    {"fap ", survey_paf},
    {"Extended Ins", survey_xi},
    {"2BIT", survey_frame_count<26, big>},          // AVR
    {"ALawSoundFil", survey_frame_count<18, big>},  // WVE
    {"\1\4", survey_frame_count<30, little>},       // MPC 2000
});

}  // namespace

SoundLayout layout_of_sound(const Content& content) {
  LayoutSurvey file(content);
  const std::uint64_t begin = file.layout.begin;
  for (const ChunkedForm& form : chunked_forms) {
    if (file.has(begin, form.magic) && file.has(begin + 8, form.type)) survey_chunks(file, form);
  }
  for (const OtherForm& form : other_forms) {
    if (file.has(begin, form.magic)) form.survey(file, begin);
  }
  return std::move(file.layout);
}

}  // namespace assay
