#include "model/frames.hpp"

#include <fmt/format.h>

#include <charconv>

#include "model/diagnostic.hpp"
#include "model/text.hpp"

namespace assay {
namespace {

constexpr std::string_view frame_mark = "@assay ";
constexpr std::size_t header_size = frame_mark.size() + 27;
constexpr std::uint32_t largest_message = gibibyte;

// The length stands twice, so that a garbled one is not waited for.
std::string header(std::uint32_t length, std::uint32_t hash) {
  return fmt::format("{0}{1:08x} {1:08x} {2:08x}\n", frame_mark, length, hash);
}

std::uint32_t header_field(std::string_view text, std::size_t index) {
  const char* start = &text[frame_mark.size() + 9 * index];
  std::uint32_t value = 0;
  std::from_chars(start, start + 8, value, 16);
  return value;
}

}  // namespace

std::string first_words(std::string_view bytes) {
  return clip(chomp(split_lines(trim(bytes).empty() ? bytes : trim(bytes), 1).front()), 100);
}

void throw_garbled(std::string_view how) {
  throw Error(fmt::format("a message was garbled: {}", how));
}

std::string frame_of(std::string_view bytes) {
  if (bytes.size() > largest_message)
    throw Error("a message to or from another machine is over the limit of " +
                size_text(largest_message));
  return header(static_cast<std::uint32_t>(bytes.size()), stable_hash(bytes)).append(bytes) + "\n";
}

std::optional<std::string_view> FrameReader::next() {
  const std::string_view rest = std::string_view(bytes_).substr(taken_);
  if (!frame_mark.starts_with(rest.substr(0, frame_mark.size())))
    throw_garbled(fmt::format(R"("{}" came in its place)", first_words(rest)));
  if (rest.size() < header_size) return std::nullopt;
  const std::uint32_t length = header_field(rest, 0);
  const std::uint32_t hash = header_field(rest, 2);
  if (!rest.starts_with(header(length, hash)) || length > largest_message)
    throw_garbled("its header is damaged");
  if (rest.size() <= header_size + length) return std::nullopt;
  const std::string_view bytes = rest.substr(header_size, length);
  if (stable_hash(bytes) != hash || rest[header_size + length] != '\n')
    throw_garbled("its checksum is wrong");
  taken_ += header_size + length + 1;
  return bytes;
}

}  // namespace assay
