// cram's transcripts: shell commands among prose, each followed by what it should print.
#include <algorithm>

#include "formats/all_formats.hpp"
#include "formats/cram/cram_run.hpp"
#include "formats/cram/options.hpp"
#include "formats/cram/recognition.hpp"
#include "formats/launch.hpp"
#include "sys/path.hpp"

namespace assay::cram {
namespace {

class CramFormat final : public Format {
 public:
  // An indented line may be what a command printed, and so must set nothing.
  CramFormat()
      : Format({.name = "cram",
                .keys = &cram_keys,
                .optional_keys = {&core_keys.scrub, &core_keys.tolerance, &core_keys.loose_spaces},
                .is_own_reference = true,
                .indented_comments = false,
                .travels = FormatFacts::Travels::anywhere}) {}

  bool hides(const FoundFile& file) const override {
    return is_hidden_transcript(join(file.folder, file.name));
  }

  bool recognises(const Test& file, std::string_view head, const Warn& warn) const override {
    return is_transcript(file, head, warn);
  }

  std::string_view owner_of(const FoundFile& file,
                            std::span<const std::string> /*variants*/) const override {
    const bool serves =
        ends_with_nocase(file.name, ".t.diff") || ends_with_nocase(file.name, ".t.err");
    return serves ? stem_of(file.name) : std::string_view{};
  }

  std::string advice_for_init(const std::string& /*root*/) const override {
    return "# path = [\"{root}/build\"]    # folders to put first on PATH\n"
           "# cram-shell = \"bash\"        # as cram's --shell\n";
  }

  Verdict run(const Test& test, const Attempt& attempt) const override {
    return run_transcript(test, attempt);
  }

  std::optional<Command> by_hand(const Test& test, const Attempt& attempt) const override {
    Command command = command_of(test, attempt, test.settings->root, {});
    command.argv = {"cram", test_argument(test, command)};
    return command;
  }

  // That is not what assay runs.
  std::string describe(const Test& /*test*/) const override { return {}; }

  std::vector<std::string> inputs(const Test& test) const override {
    std::vector<std::string> paths = named_inputs(test);
    paths.push_back(join(test.settings->root, ".cramrc"));
    return paths;
  }

  bool reads(const Test& test, std::span<const std::string> paths) const override {
    return std::ranges::count(paths, join(test.settings->root, ".cramrc")) != 0;
  }

  std::vector<Expectation> expectations(const Test& test) const override {
    return {expectation_of(test)};
  }
};

}  // namespace
}  // namespace assay::cram

const assay::Format& assay::cram_format() {
  static const cram::CramFormat instance;
  return instance;
}
