// Scripts that are run and judged as MicroPython's own run-tests.py and run-multitests.py would. No
// file is one unless a setting or a flag says so.
#include "boards/keys.hpp"
#include "boards/rack.hpp"
#include "formats/all_formats.hpp"
#include "formats/ending.hpp"
#include "formats/launch.hpp"
#include "formats/micropython/judging.hpp"
#include "formats/micropython/multi_run.hpp"
#include "formats/micropython/test_run.hpp"
#include "model/placeholders.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::micropython {
namespace {

std::vector<const AnyKey*> heeded_keys() {
  const board::BoardKeys& keys = board::board_keys;
  return with_matching_keys({&core_keys.interpreter, &keys.ports, &keys.baud, &keys.pace,
                             &keys.usb_ids, &keys.emulator, &keys.emulators, &keys.patience});
}

// The one that run-tests.py would take; empty if there is none.
std::string usual_interpreter(const Test& test) {
  if (const auto named = env_value("MICROPY_MICROPYTHON"); named && !named->empty())
    return absolute_path(*named);
  const std::string tree = tree_above(folder_of(test.path));
  const std::string built = absolute_path("../ports/unix/build-standard/micropython", tree);
  return !tree.empty() && is_file(built) ? built : "";
}

// A script that cannot be read fails when it is run.
std::size_t instances_of(const Test& test) try {
  return instances_in(read_file(test.path));
} catch (const Error&) {
  return 0;
}

class MicroPythonFormat final : public Format {
 public:
  MicroPythonFormat() : Format({.name = "micropython", .optional_keys = heeded_keys()}) {}

  // Below the folder that was named, there are also the packages that tests import, and tests that
  // need special hardware.
  bool finds_when_chosen(const FoundFile& file, std::string_view searched) const override {
    if (!ends_with_nocase(file.name, ".py") || file.name == "__init__.py" ||
        (file.folder != searched && file.beside("__init__.py")))
      return false;
    const std::string tree = tree_above(file.folder);
    if (tree.empty()) return true;
    if (file.folder == tree)
      return !file.name.starts_with("run-") && file.name != "test_utils.py" &&
             file.name != "serial_test.py";
    return file.folder == searched || is_usual_folder(file.folder, tree);
  }

  void list_tests(Test file, std::vector<Test>& tests, const Warn& /*warn*/) const override {
    const Settings& settings = *file.settings;
    if (!core_keys.interpreter.is_set(settings) && !board::board_keys.ports.is_set(settings) &&
        !board::board_keys.emulator.is_set(settings)) {
      if (const std::string path = usual_interpreter(file); !path.empty())
        core_keys.interpreter.set(own_settings(file), as_template(path));
    }
    // MicroPython's tests all listen on the same few ports, and those of Bluetooth share the air.
    if (const std::string text = read_file(file.path);
        instances_in(text) != 0 || contains(text, ".bind(")) {
      Texts locks = core_keys.locks.of(file);
      locks.emplace_back("MicroPython's ports");
      core_keys.locks.set(own_settings(file), std::move(locks));
    }
    tests.push_back(std::move(file));
  }

  std::optional<DeviceNeed> device_need(const Test& test) const override {
    if (test.settings->problem || board::uses_interpreter(*test.settings)) return std::nullopt;
    return board::rack_need(test, std::max<std::size_t>(instances_of(test), 1));
  }

  std::unique_ptr<DevicePool> open_pool(const Test& test, const Host& host,
                                        const Warn& warn) const override try {
    return std::make_unique<board::Rack>(test, host, warn);
  } catch (const Error& error) {
    throw Error(error.what() + std::string("; or give --interpreter for the Unix port"));
  }

  Verdict run(const Test& test, const Attempt& attempt) const override {
    return run_micropython_test(test, attempt);
  }

  // run() may start CPython first.
  void start_program(const Test& test, const Attempt& attempt) const override {
    const std::optional<Command> command = by_hand(test, attempt);
    if (!command) throw Error("it does not run in one process of this machine");
    run_with_pipes(test, attempt, *command, {[](std::string_view /*output*/) {}});
  }

  std::optional<Command> by_hand(const Test& test, const Attempt& attempt) const override {
    if (instances_of(test) != 0 || !board::uses_interpreter(*test.settings)) return std::nullopt;
    return interpreter_command(test, attempt, test.path, TreePlace(test.path));
  }

  std::string describe(const Test& test) const override {
    const std::size_t count = instances_of(test);
    return count != 0 ? count_of(count, "instance") : Format::describe(test);
  }

  std::vector<LogEntry> entries_of(const Excerpt& log) const override {
    return board::transcript_entries(log.text);
  }

  // What it tests is MicroPython, which lies above its tree.
  bool reads(const Test& test, std::span<const std::string> paths) const override {
    const std::string tree = tree_above(folder_of(test.path));
    return !tree.empty() && std::ranges::any_of(paths, [&](const std::string& path) {
      return !is_within(path, tree);
    });
  }

  std::vector<Expectation> expectations(const Test& test) const override {
    return {expectation_of(test)};
  }
};

}  // namespace
}  // namespace assay::micropython

const assay::Format& assay::micropython_format() {
  static const micropython::MicroPythonFormat instance;
  return instance;
}
