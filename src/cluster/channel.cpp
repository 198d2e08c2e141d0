#include "cluster/channel.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>

#include "model/version.hpp"

namespace assay::cluster {
namespace {

constexpr int protocol = 5;
constexpr std::string_view greeting_start = "worker of ";
}  // namespace

std::string greeting() {
  return fmt::format("{}{}, protocol {}\n", greeting_start, version_line, protocol);
}

std::string framed(const Message& message) { return frame_of(encode(message)); }

void Inbox::add(std::string_view bytes) {
  if (!awaits_greeting_) return frames_.add(bytes);
  bytes_ += bytes;
}

bool Inbox::read_from(int fd) {
  std::array<char, 64 * kibibyte> block;
  const ssize_t got = read(fd, block.data(), block.size());
  if (got > 0) add({block.data(), static_cast<std::size_t>(got)});
  return got > 0;
}

bool Inbox::take_greeting() {
  const std::string own = greeting();
  if (bytes_.starts_with(own)) {
    frames_.add(std::string_view(bytes_).substr(own.size()));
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
  const std::optional<std::string_view> bytes = frames_.next();
  if (!bytes) return std::nullopt;
  try {
    return decode_message(*bytes);
  } catch (const Error& error) {
    throw_garbled(error.what());
  }
}

}  // namespace assay::cluster
