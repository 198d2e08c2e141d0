#include "formats/micropython/typing.hpp"

#include <fmt/format.h>

#include <cmath>

#include "sys/clock.hpp"
#include "sys/dialogue.hpp"
#include "sys/file.hpp"

namespace assay::micropython {
namespace {

// Seconds of silence before the next line. Code that runs may be waiting for it, or for Ctrl-C.
constexpr double silence_at_prompt = 0.02;
constexpr double silence_elsewhere = 0.3;

std::string keys_in(std::string_view line) {
  std::string keys(line);
  for (char key = 0; key < '\x7f'; ++key)
    keys = replace_all(keys, fmt::format(R"({{\x{:02x}}})", key), {&key, 1});
  return keys;
}

bool ends_at_prompt(std::string_view output) {
  const std::string_view line = output.substr(output.rfind('\n') + 1);
  return line.starts_with(">>> ") || line.starts_with("... ") || line.starts_with("=== ");
}

class Typist {
 public:
  Typist(Command command, const Limits& limits, std::string& output)
      : process_(std::move(command), Dialogue::Through::terminal),
        limits_(limits),
        deadline_(limits.timeout > 0 ? run_time() + limits.timeout : HUGE_VAL),
        output_(output) {}

  Ending type(std::string_view text) {
    listen();
    for (const std::string_view line : split_lines(text)) {
      const std::string keys = keys_in(line);
      // A Ctrl-C that interrupts code is typed without its line's end.
      std::string_view rest =
          chomp(keys) == "\x03" && contains(text, "# sigint:") ? chomp(keys) : keys;
      while (!ending_ && !rest.empty()) {
        rest.remove_prefix(process_.write_some(rest));
        listen();
      }
    }
    return ending_.value_or(Ending{});
  }

 private:
  void listen() {
    for (double heard = run_time(); !ending_;) {
      const std::size_t old_size = output_.size();
      if (!process_.read_into(output_, silence_at_prompt)) ending_ = process_.end();
      if (limits_.stop.stop_requested()) ending_ = {Ending::Kind::stopped};
      if (run_time() > deadline_) ending_ = {Ending::Kind::timed_out};
      if (output_.size() > limits_.max_output) ending_ = {Ending::Kind::flooded};
      if (output_.size() != old_size || output_.empty()) {
        heard = run_time();
      } else if ((output_.size() > seen_ && ends_at_prompt(output_)) ||
                 run_time() > heard + silence_elsewhere) {
        break;
      }
    }
    seen_ = output_.size();
  }

  Dialogue process_;
  const Limits& limits_;
  double deadline_;
  std::string& output_;
  std::size_t seen_ = 0;
  std::optional<Ending> ending_;
};

}  // namespace

Ending type_at_prompt(Command command, const std::string& script, const Limits& limits,
                      std::string& output) {
  const std::string text = replace_all(without_bom(read_file(script)), "\r\n", "\n");
  return Typist(std::move(command), limits, output).type(text);
}

}  // namespace assay::micropython
