#include "formats/ddtt/host/builtins.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <termios.h>
#include <unistd.h>

#include <climits>

#include "sys/clock.hpp"

namespace assay::ddtt {
namespace {

double checked_seconds(std::string_view text) {
  const auto seconds = seconds_in(text);
  if (!seconds) throw Error(shown_value(text) + " is not a number of seconds");
  return *seconds;
}

// A terminal holds a line back until Enter, except in raw mode.
bool line_is_begun() {
  termios lines{};
  if (tcgetattr(STDIN_FILENO, &lines) != 0) return false;
  termios raw = lines;
  raw.c_lflag &= ~ICANON;
  tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  const bool begun = becomes_readable(STDIN_FILENO, 0);
  tcsetattr(STDIN_FILENO, TCSANOW, &lines);
  return begun;
}

// Nothing if no line is begun within `ms`, or if it is empty.
std::optional<std::string> ask(std::string_view prompt, int ms) {
  static std::mutex one_question;
  const std::scoped_lock lock(one_question);
  write_all(STDOUT_FILENO, fmt::format("{} ", prompt));
  std::string line;
  char c = 0;
  if (!becomes_readable(STDIN_FILENO, ms) && !line_is_begun()) {
    write_all(STDOUT_FILENO, "\n");
    return std::nullopt;
  }
  while (c != '\n' && read(STDIN_FILENO, &c, 1) == 1) line += c;
  return chomp(line).empty() ? std::nullopt : std::optional<std::string>(chomp(line));
}

void respond(Alias& alias, const Request& request, const Place& place) {
  const std::string name = alias.value_of("$RESPONSE");
  if (!is_name(name)) throw Error(shown_value(name) + " is not the name of a keyword");
  if (const std::string problem = unheeded_check(name, alias.grammar()); !problem.empty())
    throw Error(problem);
  const Keyword* pause = alias.find("$PAUSE");
  const bool for_ever = pause == nullptr || same_value(pause->value, "-1", Type::num);
  const double ms = for_ever ? -1 : std::min<double>(1000 * checked_seconds(pause->value), INT_MAX);
  const std::string prompt =
      alias.find("$PROMPT") != nullptr ? alias.value_of("$PROMPT") : name + "?";

  std::optional<std::string> answer;
  if (const auto given = request.answers.find(lower(name)); given != request.answers.end()) {
    answer = given->second;
  } else if (request.interactive) {
    answer = ask(prompt, static_cast<int>(ms));
  }
  if (answer) alias[name].set(*answer, &place);
  alias.reporter().log(fmt::format("{} {}", prompt, answer ? shown_value(*answer) : "(no answer)"));
}

// Empty if they are the same.
std::string difference_of_buffers(Alias& alias) {
  const std::string& first_name = alias.value_of("$BUFFER1");
  const std::string& second_name = alias.value_of("$BUFFER2");
  for (const std::string& name : {first_name, second_name}) {
    if (alias.find_buffer(name) == nullptr)
      return fmt::format("{} has no buffer {}", alias.name(), shown_value(name));
  }
  const auto first = alias.buffer(first_name).bytes();
  const auto second = alias.buffer(second_name).bytes();
  if (std::ranges::equal(first, second)) return {};
  const std::size_t offset = std::ranges::mismatch(first, second).in1 - first.begin();
  const auto side = [&](std::string_view name, std::span<const unsigned char> bytes) {
    const auto some = bytes.subspan(offset, std::min<std::size_t>(bytes.size() - offset, 8));
    return fmt::format("{} ({}) {} {:02x}", shown_value(name), count_of(bytes.size(), "byte"),
                       some.empty() ? "ends" : "has", fmt::join(some, " "));
  };
  return fmt::format("at offset {}, {}, but {}", offset, trim(side(first_name, first)),
                     trim(side(second_name, second)));
}

void compare_buffers(Alias& alias) {
  ThreadReporter& reporter = alias.reporter();
  std::string difference = difference_of_buffers(alias);
  reporter.count_check(difference.empty());
  if (!difference.empty()) return reporter.fail(Cause::check, {std::move(difference)});
  if (reporter.logs_passes()) reporter.log_outcome("SUCCESS");
}

void allocate(Alias& alias) {
  const std::string& size = alias.value_of("$SIZE");
  if (alias.resize_buffer(alias.value_of("$BUFFER"), count_in(size).value_or(UINT64_MAX)) ==
      nullptr) {
    throw Error(fmt::format("cannot make a buffer of {} bytes; the limit is {}", shown_value(size),
                            size_text(Buffer::largest)));
  }
}

void fill_with(std::span<unsigned char> bytes, std::string_view text) {
  if (text.empty()) throw Error("$TEXT is empty");
  for (std::size_t done = 0; done < bytes.size(); done += text.size()) {
    std::ranges::copy(text.substr(0, bytes.size() - done), bytes.data() + done);
  }
}

}  // namespace

void pause_for(std::string_view seconds) { sleep_seconds(checked_seconds(seconds)); }

void run_builtin(Builtin builtin, Alias& alias, const Request& request, const Place& place) {
  ThreadReporter& reporter = alias.reporter();
  const auto bytes = [&] { return alias.buffer(alias.value_of("$BUFFER")).bytes(); };
  switch (builtin) {
    case Builtin::none:
    case Builtin::set: break;
    case Builtin::log: reporter.log(alias.value_of("$PROMPT")); break;
    case Builtin::response: respond(alias, request, place); break;
    case Builtin::dump:
      reporter.log_outcome(count_of(bytes().size(), "byte") + hex_dump(bytes()));
      break;
    case Builtin::pause: pause_for(alias.value_of("$PAUSE")); break;
    case Builtin::out: {
      const std::string& name = alias.value_of("$KWD");
      reporter.log(fmt::format("{}={}", name, alias.value_of(name)));
      break;
    }
    case Builtin::clear: std::ranges::fill(bytes(), 0); break;
    case Builtin::compare: compare_buffers(alias); break;
    case Builtin::alloc: allocate(alias); break;
    case Builtin::fill: fill_with(bytes(), alias.value_of("$TEXT")); break;
  }
}

}  // namespace assay::ddtt
