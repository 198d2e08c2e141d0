#include "cluster/channel.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <charconv>

#include "model/version.hpp"

namespace assay::cluster {
namespace {

constexpr int protocol = 5;
constexpr std::string_view greeting_start = "worker of ";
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

std::string first_words(std::string_view bytes) {
  return clip(chomp(split_lines(trim(bytes).empty() ? bytes : trim(bytes), 1).front()), 100);
}

[[noreturn]] void throw_garbled(std::string_view how) {
  throw Error(fmt::format("a message was garbled: {}", how));
}

}  // namespace

std::string greeting() {
  return fmt::format("{}{}, protocol {}\n", greeting_start, version_line, protocol);
}

std::string framed(const Message& message) {
  const std::string bytes = encode(message);
  if (bytes.size() > largest_message)
    throw Error("a message to or from a worker is over the limit of " + size_text(largest_message));
  return header(static_cast<std::uint32_t>(bytes.size()), stable_hash(bytes)) + bytes + "\n";
}

void Inbox::add(std::string_view bytes) { bytes_.erase(0, std::exchange(taken_, 0)).append(bytes); }

bool Inbox::read_from(int fd) {
  std::array<char, 64 * kibibyte> block;
  const ssize_t got = read(fd, block.data(), block.size());
  if (got > 0) add({block.data(), static_cast<std::size_t>(got)});
  return got > 0;
}

bool Inbox::take_greeting() {
  const std::string own = greeting();
  if (bytes_.starts_with(own)) {
    taken_ = own.size();
    awaits_greeting_ = false;
    return true;
  }
  // A banner is quoted by its first line with words in it.
  if (!contains(trim_left(bytes_), '\n') && bytes_.size() < kibibyte) return false;
  const std::string line = first_words(bytes_);
  std::string_view version = line;
  if (bytes_.starts_with(greeting_start) && contains(bytes_, own.substr(0, own.size() - 1) + "\r"))
    throw Error("its channel is a terminal, which changes the bytes; do not ask for one");
  if (consume(version, greeting_start) && line != chomp(own)) {
    throw Error(fmt::format("it is {}, and this is {}; the two must be the same", version,
                            chomp(own).substr(greeting_start.size())));
  }
  throw Error(
      fmt::format(R"(something printed "{}" before the worker's greeting; if that is a login )"
                  "banner, have the shell's start-up files print it only to a terminal",
                  line));
}

std::optional<Message> Inbox::next() {
  if (awaits_greeting_ && !take_greeting()) return std::nullopt;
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
  try {
    return decode_message(bytes);
  } catch (const Error& error) {
    throw_garbled(error.what());
  }
}

}  // namespace assay::cluster
