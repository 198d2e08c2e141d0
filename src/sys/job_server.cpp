#include "sys/job_server.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include <algorithm>
#include "model/text.hpp"
#include "sys/command.hpp"

namespace assay {
namespace {

struct MakeFlags {
  std::string fifo;
  std::array<int, 2> pipe{-1, -1};
  std::size_t slots = 0;
};

// make closes its pipe for a recipe that has no `+`, and the numbers may have been used again
// since.
bool is_inherited_pipe(const std::array<int, 2>& ends) {
  std::array<struct stat, 2> status{};
  for (std::size_t end = 0; end < ends.size(); ++end) {
    if (ends.at(end) <= STDERR_FILENO || fcntl(ends.at(end), F_GETFD) != 0 ||
        fstat(ends.at(end), &status.at(end)) != 0)
      return false;
  }
  return S_ISFIFO(status[0].st_mode) && status[0].st_ino == status[1].st_ino;
}

MakeFlags make_flags() {
  MakeFlags flags;
  // A space within a word has a backslash before it.
  const std::string text = replace_all(env_value("MAKEFLAGS").value_or(""), "\\ ", "\1");
  for (std::string_view word : split_words(text)) {
    if (word == "--") break;  // variables follow
    if (consume(word, "-j")) flags.slots = consume_number(word).value_or(0);
    if (!consume(word, "--jobserver-auth=") && !consume(word, "--jobserver-fds=")) continue;
    flags.fifo = consume(word, "fifo:") ? replace_all(word, "\1", " ") : "";
    for (int& end : flags.pipe) {
      end = static_cast<int>(std::min<std::uint64_t>(consume_number(word).value_or(0), INT32_MAX));
      consume(word, ",");
    }
  }
  if (!is_inherited_pipe(flags.pipe)) flags.pipe = {-1, -1};
  return flags;
}

}  // namespace

std::unique_ptr<JobServer> JobServer::offered() {
  const MakeFlags flags = make_flags();
  // Opened anew, so that not waiting for it changes nothing for its other users.
  const std::string path =
      flags.pipe[0] < 0 ? flags.fifo : fmt::format("/proc/self/fd/{}", flags.pipe[0]);
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISFIFO(status.st_mode)) return nullptr;
  Fd tokens(open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
  return tokens ? std::make_unique<JobServer>(std::move(tokens), flags.slots) : nullptr;
}

JobServer::JobServer(Fd tokens, std::size_t slots)
    : tokens_(std::move(tokens)), own_(make_pipe()), slots_(slots) {
  fcntl(own_.read.get(), F_SETFL, O_NONBLOCK);
  write_all(own_.write.get(), "+");
}

JobServer::Slot::Slot(const JobServer& server, const std::stop_token& stop) {
  constexpr int stop_check_ms = 50;
  std::array<pollfd, 2> sources{{{server.own_.read.get(), POLLIN}, {server.tokens_.get(), POLLIN}}};
  while (home_ < 0 && !stop.stop_requested()) {
    if (read(sources[0].fd, &token_, 1) == 1) {
      home_ = server.own_.write.get();
    } else if (read(sources[1].fd, &token_, 1) == 1) {
      home_ = sources[1].fd;
    } else {
      poll(sources.data(), sources.size(), stop_check_ms);
    }
  }
}

JobServer::Slot::~Slot() {
  if (home_ >= 0) write_all(home_, {&token_, 1});
}

EnvChanges outside_make() {
  EnvChanges changes;
  for (const char* name :
       {"MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES", "MAKE_TERMOUT", "MAKE_TERMERR"})
    changes.try_emplace(name);
  return changes;
}

EnvChanges with_strict_make() {
  const std::string flags = env_value("MAKEFLAGS").value_or("");
  // The flags of one letter come first, as one word.
  std::string letters = flags.substr(0, flags.find(' '));
  const std::size_t size = letters.size();
  if (!std::ranges::all_of(letters, is_letter) ||
      std::erase_if(letters, [](char c) { return contains("inqt", c); }) == 0)
    return {};
  return {{"MAKEFLAGS", letters + flags.substr(size)}};
}

void hide_make() {
  const MakeFlags flags = make_flags();
  // Otherwise MAKEFLAGS is the user's own.
  if (!env_value("MAKELEVEL") && flags.fifo.empty() && flags.pipe[0] < 0) return;
  for (const int end : flags.pipe) fcntl(end, F_SETFD, FD_CLOEXEC);
  for (const auto& [name, value] : outside_make()) unsetenv(name.c_str());
}

}  // namespace assay
