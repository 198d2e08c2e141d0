#include <sys/socket.h>

#include "boards/keys.hpp"
#include "cluster/channel.hpp"
#include "formats/board/protocol.hpp"
#include "model/wire.hpp"
#include "sys/clock.hpp"
#include "targets.hpp"

namespace assay::fuzz {
namespace {

constexpr std::size_t most_packets = 100;  // that fit in a socket's buffer

std::vector<cluster::Body> sample_bodies() {
  const Settings settings{
      .values = {{"env", EnvChanges{{"A", "b"}}}, {"scrub", std::vector<ScrubRule>{{"a", "b"}}}}};
  const Test test{TestId("a.t"), "/a.t", "tap", "", std::make_shared<Settings>(settings)};
  Verdict verdict = setup_failure(Error("a.t", 1, "text", "cause"));
  verdict.differences.insert(verdict.differences.end(),
                             {TextDifference{}, CheckDifference{}, AudioDifference{}, Excerpt{}});
  verdict.recordings.emplace_back();
  return {cluster::Welcome{}, cluster::Prepare{{test}}, cluster::Job{{test}, encode(settings)},
          cluster::Offer{{{"cpu", 2}}}, cluster::Report{{verdict}}};
}

}  // namespace

// The board says each stretch between two `|` at once, and then hangs up.
void repl(std::string_view input) {
  std::array<int, 2> ends{};
  require(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0, ends.data()) == 0,
          "a socket opens");
  const Fd far_end(ends[1]);
  board::Board board("board", SerialLine(Fd(ends[0])));
  const bool friendly = consume(input, "friendly|");
  for (std::size_t sent = 0; sent < most_packets && !input.empty(); ++sent) {
    const std::string_view packet = input.substr(0, input.find('|'));
    if (!packet.empty()) write_all(far_end.get(), packet);
    input.remove_prefix(std::min(input.size(), packet.size() + 1));
  }
  shutdown(far_end.get(), SHUT_WR);

  const auto settings = std::make_shared<Settings>();
  board::board_keys.pace.set(*settings, {{"bytes", 1e9}});
  const board::Member member{.test = {.settings = settings},
                             .steps = friendly ? std::vector<std::string>{"1/0", "CTRL-D", "x"}
                                               : std::vector<std::string>{"/proc/version"}};
  const Attempt attempt;
  const board::Expected expected(member, attempt);
  board.assign(*settings, {});
  board.reset();
  board::MemberOutput run;
  board::protocol_named(friendly ? board::friendly_protocol : board::raw_protocol)
      .run({member, expected, attempt, &board, [] { return run_time() + 1; }}, run);
  require(run.output.size() <= board.input.size(), "the output is what the board said");
}

// As a stream; then as changes to a sound message, of three bytes each: a place and a value.
void worker(std::string_view input) {
  try {
    cluster::Inbox inbox(input.size() % 2 == 0);
    inbox.add(input);
    while (inbox.next()) {
    }
  } catch (const Error&) {
    // As for nearly every input.
  }
  static const std::vector<cluster::Body> bodies = sample_bodies();
  std::string bytes = encode(cluster::Message{1, bodies[input.size() / 3 % bodies.size()]});
  for (; input.size() >= 3; input.remove_prefix(3)) {
    const auto place =
        static_cast<std::uint8_t>(input[0]) * 256U + static_cast<std::uint8_t>(input[1]);
    bytes[place % bytes.size()] = input[2];
  }
  const cluster::Message message = cluster::decode_message(bytes);
  if (const auto* job = std::get_if<cluster::Job>(&message.body)) decode_settings(job->settings);
  require(encode(cluster::decode_message(encode(message))) == encode(message),
          "a message survives another trip");
}

}  // namespace assay::fuzz
