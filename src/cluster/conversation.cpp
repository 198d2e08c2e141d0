#include "cluster/conversation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <csignal>

#include "sys/file.hpp"
#include "sys/path.hpp"
#include "sys/process.hpp"
#include "sys/spool.hpp"

namespace assay::cluster {

Conversation::Conversation(const Command& command, std::string log)
    : name_(file_name(command.argv.front())), log_(std::move(log)) {
  Pipe to = make_pipe();
  Pipe from = make_pipe();
  child_.emplace(command, from.write.get(), create_file(log_).get(), to.read.get());
  input_ = std::move(to.write);
  output_ = std::move(from.read);
}

std::string Conversation::end(double patience) {
  for (const int signal : {SIGTERM, SIGKILL}) {
    if (becomes_readable(child_->fd(), static_cast<int>(1000 * patience))) break;
    child_->signal(signal);
    patience = 2 * kill_grace;
  }
  const std::string words = last_words();
  return fmt::format("{} {}{}{}", name_, ending_text(ending_of(child_->reap())),
                     words.empty() ? "" : ": ", words);
}

// srun adds a line of its own after those that say why.
std::string Conversation::last_words() const {
  if (!is_file(log_)) return {};
  const std::string text = excerpt_of("", Content::of_file(log_), "").text;
  const std::vector<std::string_view> lines = split_words(text, "\r\n");
  return clip(fmt::to_string(
                  fmt::join(std::span(lines).last(std::min<std::size_t>(lines.size(), 2)), "; ")),
              500);
}

}  // namespace assay::cluster
