#include "formats/atf/test_machine.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "formats/errand.hpp"
#include "settings/target_keys.hpp"
#include "sys/file.hpp"
#include "sys/machine.hpp"
#include "sys/path.hpp"

namespace assay::atf {
namespace {

class HomeMachine final : public TestMachine {
 public:
  explicit HomeMachine(const Command& command) : command_(command) {}

  std::string architecture() const override { return own_architecture(); }
  bool is_root() const override { return getuid() == 0; }
  bool can_change_user() const override { return true; }
  bool has_file(std::string_view path) const override {
    return access(join(command_.cwd, path).c_str(), F_OK) == 0;
  }

  bool has_program(std::string_view name) const override {
    const std::string program = find_program({{std::string(name)}, command_.cwd, command_.env});
    return !program.empty() && has_file(program);
  }

  double memory() const override {
    return static_cast<double>(sysconf(_SC_PHYS_PAGES)) *
           static_cast<double>(sysconf(_SC_PAGESIZE));
  }

  double free_disk_space() const override {
    return static_cast<double>(
        free_room(Fd(open(absolute_path(command_.cwd).c_str(), O_PATH | O_CLOEXEC))));
  }

 private:
  const Command& command_;
};

class TargetMachine final : public TestMachine {
 public:
  TargetMachine(const Test& test, const Attempt& attempt, const Command& command)
      : test_(test), attempt_(attempt), command_(command) {}

  std::string architecture() const override { return answer_to("uname -m"); }
  bool is_root() const override { return answer_to("id -u") == "0"; }
  bool can_change_user() const override { return venue_of(test_) == Venue::guest; }
  bool has_file(std::string_view path) const override {
    return ask("test -e " + shell_quote(path)).has_value();
  }
  bool has_program(std::string_view name) const override {
    return ask("command -v " + shell_quote(name)).has_value();
  }

  double memory() const override {
    return number_from(
        "{ read -r name size unit </proc/meminfo && echo $((size * 1024)); } || sysctl -n "
        "hw.physmem");
  }

  double free_disk_space() const override {
    return number_from(
        "df -Pk . | { read -r titles && read -r name size used free rest && echo $((free * 1024)); "
        "}");
  }

 private:
  std::optional<std::string> ask(std::string script) const {
    return ask_target(test_, attempt_, command_, std::move(script));
  }

  // A guess could skip a test that would fail.
  std::string answer_to(const std::string& script) const {
    if (std::optional<std::string> answer = ask(script)) return std::move(*answer);
    throw Error(fmt::format("cannot check its requirements: `{}` failed on the target", script));
  }

  double number_from(const std::string& script) const {
    return std::strtod(answer_to(script).c_str(), nullptr);
  }

  const Test& test_;
  const Attempt& attempt_;
  const Command& command_;
};

}  // namespace

std::unique_ptr<TestMachine> machine_of(const Test& test, const Attempt& attempt,
                                        const Command& command) {
  if (attempt.visit != nullptr) return std::make_unique<TargetMachine>(test, attempt, command);
  return std::make_unique<HomeMachine>(command);
}

}  // namespace assay::atf
