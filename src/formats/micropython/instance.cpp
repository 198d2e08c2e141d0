#include "formats/micropython/instance.hpp"

#include "boards/raw_repl.hpp"
#include "sys/clock.hpp"
#include "sys/dialogue.hpp"

namespace assay::micropython {
namespace {

// The instances are read in turn.
constexpr double turn_seconds = 0.002;

class ProcessInstance final : public Instance {
 public:
  explicit ProcessInstance(Command command) : command_(std::move(command)) {}

  // With its own folder on the path, `import io` could find a folder of tests.
  void start(const std::string& script) override {
    Command command = command_;
    command.argv.insert(command.argv.end(),
                        {"-c", "import sys; '' in sys.path and sys.path.remove('')\n" + script});
    process_.emplace(std::move(command), Dialogue::Through::socket);
  }

  bool read_into(std::string& output) override {
    if (process_->read_into(output, turn_seconds)) return true;
    if (const Ending ending = process_->end(); !ending.succeeded()) {
      const bool has_exited = ending.kind == Ending::Kind::exited;
      crash = failure(has_exited ? Cause::exit_code : Cause::signal, ending_text(ending));
    }
    return false;
  }

  void write(std::string_view line) override { process_->write_some(line); }
  void await_reboot(double /*seconds*/) override { throw Error("only a board can reboot"); }

 private:
  Command command_;
  std::optional<Dialogue> process_;
};

class BoardInstance final : public Instance {
 public:
  explicit BoardInstance(board::Board& board) : board_(board) {}

  void start(const std::string& script) override {
    board_.reset();
    board::start_script(board_, script);
  }

  // The raw REPL puts a Ctrl-D after the output, and another after the traceback.
  bool read_into(std::string& output) override {
    board_.receive(run_time() + turn_seconds);
    std::string& input = board_.input;
    const std::size_t end = std::min(input.find('\x04'), input.size());
    output.append(input, 0, end);
    input.erase(0, end);
    if (input.empty()) return true;
    board_.expect([&] { return input.rfind('\x04') != 0; }, "end of the script's output");
    const std::string_view traceback =
        trim(std::string_view(input).substr(1, input.rfind('\x04') - 1));
    if (!traceback.empty() && !last_line(traceback).starts_with("SystemExit")) {
      output += traceback;
      crash = board::uncaught(traceback);
    }
    return false;
  }

  void write(std::string_view line) override { board_.send_paced(line); }

  // A board with native USB loses its port meanwhile.
  void await_reboot(double seconds) override {
    const double deadline = run_time() + seconds;
    try {
      if (board_.wait_until([&] { return board_.input.ends_with(board::friendly_prompt); },
                            deadline))
        return;
    } catch (const LineLost&) {
      if (board_.reconnect(deadline)) return;
    }
    throw board::BoardFault("it did not reboot");
  }

 private:
  board::Board& board_;
};

}  // namespace

std::unique_ptr<Instance> instance_in_process(Command command) {
  return std::make_unique<ProcessInstance>(std::move(command));
}

std::unique_ptr<Instance> instance_on(board::Board& board) {
  return std::make_unique<BoardInstance>(board);
}

}  // namespace assay::micropython
