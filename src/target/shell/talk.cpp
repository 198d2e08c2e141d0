#include "target/shell/talk.hpp"

#include <fmt/format.h>

#include <random>

#include "model/frames.hpp"
#include "sys/clock.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::string_view agent_script =
#include "target/shell/agent.sh.inc"
    ;
constexpr std::string_view start_script =
#include "target/shell/start.sh.inc"
    ;

constexpr double talk_tick = 0.05;
constexpr double logout_seconds = 10;
constexpr std::size_t longest_notice = 4096;

std::string random_word() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
}

// The login shell may be any, such as csh, so it only starts sh. Without the last `exit`, busybox
// would pass on that it ignores SIGQUIT.
Command with_first_script(Command login) {
  login.argv.emplace_back(
      R"(sh -c 'if [ -t 0 ] || [ -t 1 ]; then echo a terminal would change the bytes, so do not ask for one; exit 1; fi; )"
      R"(IFS= read -r line || exit 0; eval "$line"'; exit)");
  return login;
}

}  // namespace

std::string agent_word(std::string_view text) {
  return replace_all(shell_quote(text), "\n", R"('"$nl"')");
}

ShellTalk::ShellTalk(std::string name, Command login, double patience)
    : name_(std::move(name)),
      patience_(patience),
      mark_(random_word()),
      link_(with_first_script(std::move(login))),
      marks_(mark_ + '\1') {}

// The agent ends its tests, and cleans up, when its input ends.
ShellTalk::~ShellTalk() {
  try {
    if (loss_.empty() && !deferred_.empty()) send(fmt::format("{} {}:\n", mark_, deferred_));
    link_.close(loss_.empty() ? logout_seconds : kill_grace);
  } catch (const std::exception&) {
    // It is killed.
  }
}

Texts ShellTalk::greet(const std::string& folder, const std::stop_token& stop) {
  send(fmt::format(
           R"(nl=$(printf '\nx'); nl=${{nl%x}} mark={} name=assay-{} starter={}; eval {}; greet {})"
           "\n",
           mark_, random_word().substr(0, 8), agent_word(start_script), agent_word(agent_script),
           folder.empty() ? "" : agent_word(folder)),
       stop);
  // What comes before is a banner.
  std::string banner;
  Piece piece;
  try {
    while (!(piece = next_piece(stop)).is_notice)
      banner = (banner.size() < 64 * kibibyte ? banner : "") + piece.text;
  } catch (const TargetLost& lost) {
    throw Error(lost.message + (trim(banner).empty() ? ""
                                                     : fmt::format(R"(; it last printed "{}")",
                                                                   clip(last_line(banner), 200))));
  }
  std::string_view text = piece.text;
  if (consume(text, "refused ")) throw Error(std::string(trim(text)));
  if (text.ends_with('\r')) throw Error("it changes line ends, as a terminal does");
  const std::vector<std::string_view> words = split_words(text);
  if (words.size() != 4 || words.front() != "hello")
    throw Error(fmt::format(R"(it answered "{}")", first_words(piece.text + "\n")));
  return {words.begin() + 1, words.end()};
}

void ShellTalk::open_slots(std::size_t count) {
  send(fmt::format("open_slots {}\n", count));
  if (const Piece piece = next_piece(); piece.text != "done")
    throw Error(replace_all(piece.text, "refused ", ""));
  for (std::size_t i = 0; i < count; ++i) {
    if (!news_of(0, patience_)) lose("its shell cannot run several tests at once");
  }
  const std::scoped_lock lock(mutex_);
  has_greeted_ = true;
}

void ShellTalk::note_loss(std::string_view how) {
  if (loss_.empty())
    loss_ = has_greeted_ ? fmt::format("the connection to {} was lost: {}", name_, how) : how;
  heard_.notify_all();
}

bool ShellTalk::is_lost() {
  const std::scoped_lock lock(mutex_);
  return !loss_.empty();
}

void ShellTalk::lose(std::string_view how) {
  const std::scoped_lock lock(mutex_);
  note_loss(how);
  throw TargetLost(Cause::device, loss_);
}

void ShellTalk::send(std::string_view bytes, const std::stop_token& stop) {
  for (double last = run_time(); !bytes.empty();) {
    const std::size_t sent = link_.write_some(bytes, talk_tick);
    bytes.remove_prefix(sent);
    if (sent != 0) last = run_time();
    if (stop.stop_requested()) lose("the run was interrupted");
    if (run_time() > last + patience_) lose(fmt::format("it took nothing for {:g}s", patience_));
  }
}

void ShellTalk::take_notice(std::string notice) {
  std::string_view rest = notice;
  if (!loss_.empty()) return;  // it may tell only of how the agent has ended the tests
  if (const std::optional<std::uint64_t> job = consume_number(rest)) {
    news_.emplace(*job, trim_left(rest));
  } else if (notice == "gone") {
    note_loss("its shell has no more input");
  } else if (notice == "dead") {
    note_loss("something there has killed the shell that runs the tests");
  } else {
    answer_.push_back({std::move(notice), true});
  }
}

void ShellTalk::sort(std::string_view bytes) {
  const auto on_text = [&](std::string_view text) {
    if (notice_) {
      const std::size_t end = text.find('\n');
      *notice_ += text.substr(0, std::min(end, longest_notice));
      if (end == std::string_view::npos) return;
      take_notice(*std::exchange(notice_, std::nullopt));
      text.remove_prefix(end + 1);
    }
    if (!text.empty()) answer_.push_back({std::string(text)});
  };
  marks_.feed(bytes, on_text, [&] { notice_.emplace(); });
}

bool ShellTalk::wait_until(std::unique_lock<std::mutex>& lock,
                           const std::function<bool()>& is_ready, double seconds) {
  constexpr std::size_t most_unread = 100;
  for (const double deadline = run_time() + seconds; !is_ready();) {
    if (!loss_.empty()) throw TargetLost(Cause::device, loss_);
    const double left = std::min(deadline - run_time(), talk_tick);
    if (left <= 0) return false;
    if (is_reading_ || answer_.size() > most_unread) {
      heard_.wait_for(lock, std::chrono::duration<double>(left));
      continue;
    }
    is_reading_ = true;
    lock.unlock();
    std::string bytes;
    const std::string ending = link_.read_into(bytes, left + 0.001) ? "" : link_.close(kill_grace);
    lock.lock();
    is_reading_ = false;
    sort(bytes);
    if (ending == "exited with 0" && !has_greeted_)
      note_loss(
          "its command ended at once; it must run its last argument in a shell, and pass on "
          "standard input");
    if (!ending.empty()) note_loss("its command " + ending);
    heard_.notify_all();
  }
  return true;
}

ShellTalk::Piece ShellTalk::next_piece(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const bool came =
      wait_until(lock, [&] { return !answer_.empty() || stop.stop_requested(); }, patience_);
  if (answer_.empty()) {
    lock.unlock();
    lose(came ? "the run was interrupted"
              : fmt::format("it has not answered for {:g}s", patience_));
  }
  Piece piece = std::move(answer_.front());
  answer_.pop_front();
  return piece;
}

Texts ShellTalk::ask(const std::string& script, std::span<const Sink> sinks, const Content* upload,
                     const std::stop_token& stop) {
  const std::scoped_lock turn(turn_);
  std::unique_lock lock(mutex_);
  if (!loss_.empty()) throw TargetLost(Cause::device, loss_);
  const std::string line = fmt::format("{} {}{}\n", mark_, std::exchange(deferred_, {}), script);
  lock.unlock();
  send(line);
  Texts parts;
  std::optional<Error> trouble;  // the rest of the answer must be read all the same
  for (Piece piece = next_piece(); !piece.is_notice || piece.text != "done"; piece = next_piece()) {
    std::string_view text = piece.text;
    if (piece.is_notice && consume(text, "part ")) {
      parts.emplace_back(text);
    } else if (piece.is_notice && text == "go" && upload != nullptr) {
      upload->copy_to([&](std::string_view bytes) { send(bytes, stop); });
    } else if (piece.is_notice || parts.size() >= sinks.size()) {
      lose(fmt::format(R"(something else there printed "{}")", first_words(piece.text + "\n")));
    } else {
      try {
        if (!trouble) sinks[parts.size()](text);
      } catch (const Error& error) {
        trouble = error;
      }
    }
  }
  if (parts.size() != sinks.size()) lose("its shell did not understand a command");
  if (trouble) throw Error(*trouble);
  return parts;
}

void ShellTalk::require(std::string_view action, const std::string& script, const Content* upload,
                        const std::stop_token& stop) {
  std::string words;
  const Sink sink = appending_to(words);
  if (ask(fmt::format("{{ {}; }} 2>&1; say part $?", script), {&sink, 1}, upload, stop).front() ==
      "0")
    return;
  throw Error(fmt::format("cannot {} {}: {}", action, name_,
                          trim(words).empty()
                              ? "is its disk full?"
                              : clip(chomp(split_lines(trim(words)).front()), 300)));
}

void ShellTalk::defer(const std::string& script) {
  const std::scoped_lock lock(mutex_);
  deferred_ += script + "; ";
}

std::optional<std::string> ShellTalk::news_of(std::size_t job, double seconds) {
  std::unique_lock lock(mutex_);
  if (!wait_until(lock, [&] { return news_.contains(job); }, seconds)) return std::nullopt;
  return std::move(news_.extract(news_.lower_bound(job)).mapped());
}

}  // namespace assay
