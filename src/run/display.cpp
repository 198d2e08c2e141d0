#include "run/display.hpp"

#include <fmt/format.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "model/diagnostic.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "sys/process.hpp"

namespace assay {
namespace {

constexpr int display_start_ms = 30'000;

// One Xauthority entry for any address and display: the family, then the address, the number, the
// method and the secret, each after its 16-bit length.
void write_cookie(const std::string& path) {
  using namespace std::string_literals;
  std::string secret(16, '\0');
  if (getentropy(secret.data(), secret.size()) != 0) throw_errno("make", "an X cookie");
  const Fd file = create_file(path);
  if (fchmod(file.get(), 0600) != 0 ||
      !write_all(file.get(), "\xFF\xFF\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10"s + secret)) {
    throw_errno("write", shown_path(path));
  }
}

// Xvfb picks a free display, and writes its number and a newline once it takes connections.
std::string read_display_number(const Fd& pipe) {
  std::string text;
  std::array<char, 16> block{};
  while (!text.ends_with('\n') && becomes_readable(pipe.get(), display_start_ms)) {
    const ssize_t got = read(pipe.get(), block.data(), block.size());
    if (got <= 0) break;
    text.append(block.data(), got);
  }
  return text.ends_with('\n') ? std::string(trim(text)) : "";
}

}  // namespace

Display::Display(const std::string& stem) : cookie_file_(stem + ".cookie") {
  const Command command{.argv = {"Xvfb", "-displayfd", "1", "-auth", cookie_file_, "-nolisten",
                                 "tcp", "-noreset", "-screen", "0", "1280x1024x24"}};
  if (find_program(command).empty()) {
    throw Error(
        "a gui test needs Xvfb, which is not on PATH: install the package xvfb, or pass "
        "--show-windows");
  }
  write_cookie(cookie_file_);
  const std::string log_path = stem + ".log";
  const Fd log = create_file(log_path);
  Pipe pipe = make_pipe();
  server_.emplace(command, pipe.write.get(), log.get());
  pipe.write.close();
  const std::string number = read_display_number(pipe.read);
  if (number.empty()) {
    throw Error(fmt::format("Xvfb did not start; {} says: {}", shown_path(log_path),
                            clip(trim(read_file(log_path)), 300)));
  }
  name_ = ":" + number;
}

Display::~Display() {
  server_->signal(SIGTERM);  // so that it removes its socket
  if (becomes_readable(server_->fd(), static_cast<int>(1000 * kill_grace))) server_->reap();
  remove_tree(cookie_file_);
}

bool Display::alive() const { return !becomes_readable(server_->fd(), 0); }

EnvChanges Display::environment() const {
  return {{"DISPLAY", name_}, {"XAUTHORITY", cookie_file_}, {"WAYLAND_DISPLAY", std::nullopt}};
}

}  // namespace assay
