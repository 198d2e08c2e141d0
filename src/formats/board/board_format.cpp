// Tests on MicroPython boards: scripts, JSON cases, jobs and suites.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "boards/keys.hpp"
#include "boards/rack.hpp"
#include "boards/transcript.hpp"
#include "formats/all_formats.hpp"
#include "formats/board/case_run.hpp"
#include "formats/board/protocol.hpp"
#include "formats/board/suite_file.hpp"
#include "formats/judge.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::board {
namespace {

constexpr std::array<std::string_view, 4> claiming_keys{"tst-proc", "commands", suite_keys[0],
                                                        suite_keys[1]};

// For a JSON file that has none of those keys, as far as can be told.
void warn_if_like_a_case(const FoundFile& file) try {
  constexpr std::array<std::string_view, 3> expecting_keys{"exp-value", "exp-file", "exp-host"};
  const std::string path = join(file.folder, file.name);
  open_to_read(path);
  if (file.beside(fmt::format("{}.exp", file.name)) || has_json_key(path, expecting_keys)) {
    file.warn(fmt::format(R"({} is not run: it has an expected value, but no "tst-proc")",
                          shown_path(path)));
  }
} catch (const Error& error) {
  file.warn(fmt::format("{}; if it is a board case, it is not run", error.what()));
}

class BoardFormat final : public Format {
 public:
  BoardFormat()
      : Format({.name = "board",
                .keys = &board_keys,
                .optional_keys = with_matching_keys({&core_keys.exit, &core_keys.interpreter}),
                .looked_for = "board tests",
                .folder_mark = job_file}) {}

  Claim claim(const FoundFile& file) const override {
    const std::string_view name = file.name;
    if (ends_with_nocase(name, ".py")) {
      if (file.beside(fmt::format("{}.exp", name)) || file.beside(fmt::format("{}.EXP", name)))
        return Claim::by_extension;
    } else if (ends_with_nocase(name, ".json")) {
      if (name == job_file || has_json_key(join(file.folder, name), claiming_keys))
        return Claim::by_extension;
      if (file.warn && !file.named && !file.globbed) warn_if_like_a_case(file);
    } else {
      warn_of_stray_exp(file.folder, name, file.warn);
      return Claim::none;
    }
    return file.named ? Claim::by_being_named : Claim::none;
  }

  std::string_view owner_of(const FoundFile& file,
                            std::span<const std::string> /*variants*/) const override {
    const std::string_view name =
        ends_with_nocase(file.name, ".diff") ? stem_of(file.name) : file.name;
    if (!ends_with_nocase(name, ".exp")) return {};
    for (const std::string_view owner : {stem_of(name), stem_of(stem_of(name))}) {
      if (ends_with_nocase(owner, ".py") || ends_with_nocase(owner, ".json")) return owner;
    }
    return {};
  }

  void list_tests(Test file, std::vector<Test>& tests, const Warn& warn) const override {
    if (lists_other_files(file)) {
      add_suite(std::move(file), {}, tests, warn);
    } else {
      add_case(std::move(file), {}, tests, warn);
    }
  }

  bool lists_other_files(const Test& file) const override {
    return ends_with_nocase(file.path, ".json") && has_json_key(file.path, suite_keys);
  }

  std::optional<DeviceNeed> device_need(const Test& test) const override {
    return rack_need(test, boards_needed(test));
  }

  std::unique_ptr<DevicePool> open_pool(const Test& test, const Host& host,
                                        const Warn& warn) const override {
    return std::make_unique<Rack>(test, host, warn);
  }

  std::string advice_for_init(const std::string& root) const override {
    const bool is_micropython =
        exists(join(root, "run-tests.py")) || exists(join(root, "tests/run-tests.py"));
    return std::string(
               is_micropython
                   ? "# format = \"micropython\"               # by the rules of run-tests.py\n"
                   : "") +
           "# ports = [\"/dev/ttyUSB0\"]             # without it, the boards on USB\n"
           "# skip-unless = \"ls /dev/ttyUSB0\"      # skips them on a machine that has no board\n";
  }

  Verdict run(const Test& test, const Attempt& attempt) const override {
    return run_case(test, attempt);
  }

  void start_program(const Test& /*test*/, const Attempt& /*attempt*/) const override {
    throw Error("a board test is no program of this machine");
  }

  std::string describe(const Test& test) const override {
    std::vector<std::string> parts;
    Case loaded = load_case(test);
    for (Member& member : loaded.members) {
      for (std::string& step : member.steps)
        step = shell_quote(member.protocol->takes_scripts ? shown_path(step) : step);
      parts.push_back(fmt::format("{} {}", member.protocol->name, fmt::join(member.steps, " ")));
    }
    return fmt::to_string(fmt::join(parts, " & "));
  }

  std::vector<LogEntry> entries_of(const Excerpt& log) const override {
    return transcript_entries(log.text);
  }

  std::vector<std::string> inputs(const Test& test) const override {
    std::vector<std::string> paths{test.path, join(test.path, job_file)};
    for (const Member& member : load_case(test).members) {
      if (member.protocol->takes_scripts)
        paths.insert(paths.end(), member.steps.begin(), member.steps.end());
    }
    return paths;
  }

  std::vector<Expectation> expectations(const Test& test) const override {
    std::vector<Expectation> all;
    for (const Member& member : load_case(test).members) {
      if (member.expects == Member::Expects::file) all.push_back(member.expectation());
    }
    return all;
  }

  Expectation expectation(const Test& test, const std::string& output) const override {
    const Case loaded = load_case(test);
    const std::size_t number = std::stoul(output);
    if (number >= loaded.members.size() ||
        loaded.members[number].expects != Member::Expects::file) {
      throw Error("the test case has changed since the run; run it again");
    }
    return loaded.members[number].expectation();
  }
};

}  // namespace
}  // namespace assay::board

const assay::Format& assay::board_format() {
  static const board::BoardFormat instance;
  return instance;
}
