#include "boards/rack.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <mutex>

#include "boards/keys.hpp"
#include "boards/usb.hpp"
#include "formats/launch.hpp"
#include "settings/core_keys.hpp"
#include "sys/path.hpp"

namespace assay::board {
namespace {

// --ports wins over a suite's emulator.
bool is_emulated(const Settings& settings) {
  return board_keys.ports.of(settings).empty() && !board_keys.emulator.of(settings).empty();
}

// PORT@NODE is that worker's alone. Any worker could reach a socket, so only the first one does.
std::vector<std::string> ports_of(const Settings& settings, const Host& host) {
  std::vector<std::string> own;
  for (const std::string& port : board_keys.ports.of(settings)) {
    const std::size_t mark =
        host.node.empty() ? std::string::npos : port.find('@', port.rfind('/') + 1);
    if (mark == std::string::npos ? host.is_first || !contains(port, "://")
                                  : port.substr(mark + 1) == host.node)
      own.push_back(port.substr(0, mark));
  }
  if (own.empty() && !board_keys.ports.of(settings).empty())
    throw Error("none of the ports is this worker's");
  return own;
}

// The same for all tests that share their boards.
std::string rack_name(const Test& test) {
  if (!is_emulated(*test.settings))
    return fmt::format("boards on {}", fmt::join(board_keys.ports.of(test), " "));
  return fmt::format("boards of {} [{}] {} x {}", test.settings->suite, test.variant,
                     board_keys.emulators.of(test),
                     fmt::join(board_keys.emulator.of(test).words, " "));
}

bool is_from_flag(const Settings& settings, const std::string& key) {
  const auto origin = settings.origins.find(key);
  return origin == settings.origins.end() || origin->second.beats_comments;
}

}  // namespace

bool uses_interpreter(const Settings& settings) {
  return !core_keys.interpreter.of(settings).empty() &&
         (board_keys.ports.of(settings).empty() ||
          (is_from_flag(settings, "interpreter") && !is_from_flag(settings, "ports")));
}

std::optional<DeviceNeed> rack_need(const Test& test, std::size_t count) {
  if (count == 0 || uses_interpreter(*test.settings)) return std::nullopt;
  return DeviceNeed{rack_name(test), count};
}

Rack::Rack(const Test& test, const Host& host, Warn warn)
    : warn_(std::move(warn)), ports_(ports_of(*test.settings, host)) {
  const Settings& settings = *test.settings;
  if (is_emulated(settings)) {
    size_ = board_keys.emulators.of(settings);
  } else if (!core_keys.setup.of(settings).empty() && !ports_.empty()) {
    size_ = ports_.size();
  } else {
    open_ports(settings);
    opened_ = true;
    size_ = boards_.size();
  }
}

void Rack::open_ports(const Settings& settings) {
  const std::string place =
      is_from_flag(settings, "ports") ? "" : settings.origins.at("ports").place + ": ";
  std::vector<std::string> problems;
  for (const std::string& name : ports_.empty() ? find_boards(settings, warn_) : ports_) {
    const std::string port = contains(name, "://") ? name : absolute_path(name, settings.root);
    try {
      free_.push_back(&boards_.emplace_back(port, SerialLine(port, board_keys.baud.of(settings))));
    } catch (const Error& error) {
      problems.push_back(place + error.what());
    }
  }
  if (boards_.empty()) {
    throw Error(problems.empty() ? no_board_found
                                 : fmt::format("{}; so no board is left for the tests",
                                               fmt::join(problems, "; ")));
  }
  for (const std::string& problem : problems) warn_(problem + "; going on without it");
}

void Rack::start_emulators(const Test& test, const Attempt& attempt) {
  for (std::size_t number = 1; number <= size_; ++number) {
    Command command = side_command(board_keys.emulator.of(test), test, attempt);
    command.env["ASSAY_BOARD"] = std::to_string(number);
    const std::string name = fmt::format("board {}", number);
    free_.push_back(&boards_.emplace_back(
        name, SerialLine(std::move(command), fmt::format("{}.board{}.log", attempt.stem, number))));
  }
}

std::vector<Board*> Rack::take(std::size_t count, const Test& test, const Attempt& attempt) {
  std::unique_lock lock(mutex_);
  try {
    if (!std::exchange(opened_, true))
      is_emulated(*test.settings) ? start_emulators(test, attempt) : open_ports(*test.settings);
  } catch (const Error& error) {
    failure_ = Error(error.what());
  }
  if (failure_) throw Error(*failure_);
  if (!changed_.wait(lock, attempt.stop,
                     [&] { return free_.size() >= count || boards_.size() < count; }))
    throw Stopped();
  std::vector<Board*> taken;
  for (; taken.size() < count && boards_.size() >= count; free_.pop_front())
    taken.push_back(free_.front());
  return taken;
}

void Rack::give_back(Board* board) {
  const std::scoped_lock lock(mutex_);
  free_.push_back(board);
  changed_.notify_all();
}

void Rack::set_aside(Board* board) {
  const std::scoped_lock lock(mutex_);
  boards_.remove_if([&](const Board& each) { return &each == board; });
  changed_.notify_all();
}

std::size_t Rack::working() const {
  const std::scoped_lock lock(mutex_);
  return opened_ && !failure_ ? boards_.size() : size_;
}

}  // namespace assay::board
