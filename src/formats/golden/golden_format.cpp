// Golden-output tests: exit code 0, and output that equals a reference.
#include <fmt/format.h>

#include <algorithm>

#include "formats/all_formats.hpp"
#include "formats/golden/golden_run.hpp"
#include "formats/golden/outputs.hpp"
#include "formats/judge.hpp"
#include "settings/core_keys.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::golden {
namespace {

class GoldenFormat final : public Format {
 public:
  GoldenFormat()
      : Format({.name = "golden",
                .optional_keys = with_matching_keys({&core_keys.piped, &core_keys.command,
                                                     &core_keys.exit, &core_keys.exit_line,
                                                     &core_keys.outputs, &core_keys.references}),
                .looked_for = "NAME.test, NAME beside NAME.ref",
                .reserved_extensions = {".ref", ".diff", ".test"},
                .travels = FormatFacts::Travels::anywhere}) {}

  Claim claim(const FoundFile& file) const override {
    if (ends_with_nocase(file.name, ".test")) return Claim::by_extension;
    const std::string name(file.name);
    if (file.beside(name + ".ref") || file.beside(name + ".REF")) return Claim::by_neighbour;
    const bool runs = file.named && is_executable(join(file.folder, file.name));
    return runs ? Claim::last_resort : Claim::none;
  }

  std::string_view owner_of(const FoundFile& file,
                            std::span<const std::string> variants) const override {
    std::string_view name = file.name;
    const bool patch = ends_with_nocase(name, ".diff");
    if (patch) name = stem_of(name);
    const std::string_view owner = stem_of(name);
    if (owner == name) return {};
    const std::string suffix = lower(name.substr(owner.size() + 1));
    const auto is_suffix = [&](const std::string& variant) { return lower(variant) == suffix; };
    // Any extension could be a variant, but app.test.js is none.
    const bool likely = patch || suffix.starts_with("win");
    const bool reference =
        suffix == "ref" || std::ranges::any_of(variants, is_suffix) ||
        (likely && (ends_with_nocase(owner, ".test") || file.beside(fmt::format("{}.ref", owner))));
    return reference ? owner : std::string_view{};
  }

  bool may_be_foreign(const Test& file, std::string_view head) const override {
    const Expectation expected = expectation_of(file, plain_output);
    return !exists(expected.references.front()) && !contains(head, chomp(expected.implied));
  }

  std::string advice_for_init(const std::string& /*root*/) const override {
    return "# path = [\"{root}/build\"]    # folders to put first on PATH\n"
           "# scrub = [{ pattern = '0x[0-9a-f]+', with = \"ADDR\" }]    # hides what changes from "
           "run to run\n";
  }

  Verdict run(const Test& test, const Attempt& attempt) const override {
    return run_golden(test, attempt);
  }

  bool is_isolated(const Test& test) const override {
    const auto is_of_stream = [](const auto& output) { return is_stream(output.first); };
    return core_keys.isolate.of(test,
                                !std::ranges::all_of(core_keys.outputs.of(test), is_of_stream));
  }

  std::optional<Command> by_hand(const Test& test, const Attempt& attempt) const override {
    return golden_command(test, attempt);
  }

  std::vector<std::string> shared_outputs(const Test& test) const override {
    return shared_outputs_of(test);
  }

  std::vector<Expectation> expectations(const Test& test) const override {
    std::vector<Expectation> all{expectation_of(test, plain_output)};
    for (const auto& [name, references] : core_keys.outputs.of(test))
      all.push_back(expectation_of(test, name));
    return all;
  }

  Expectation expectation(const Test& test, const std::string& output) const override {
    return expectation_of(test, output);
  }
};

}  // namespace
}  // namespace assay::golden

const assay::Format& assay::golden_format() {
  static const golden::GoldenFormat instance;
  return instance;
}
