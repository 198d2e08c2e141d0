#include "formats/golden/golden_format.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/golden/accept.hpp"
#include "formats/golden/judge.hpp"
#include "formats/launch.hpp"
#include "formats/script.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "sys/spool.hpp"

namespace assay::golden {
namespace {

std::vector<std::string> own_command(const Test& test, const std::string& path) {
  const ScriptHead head = read_script_head(test.path);
  if (head.binary || !head.interpreter.empty()) return command_for(head, path);
  if (is_executable(test.path)) return {"/bin/sh", path};
  // It may be mere data beside a .ref, and prose must never run as commands.
  throw Error(fmt::format("cannot start {}: it has no #! line and is not executable",
                          project_path(test, test.path)));
}

Excerpt excerpt_of(const Content& output, const std::string& path) {
  const std::uint64_t start = output.size() - std::min(output.size(), excerpt_bytes);
  return {"output", output.read(start, excerpt_bytes), output.size(), path};
}

class GoldenFormat final : public Format {
 public:
  std::string_view name() const override { return "golden"; }

  Claim claim(const Sighting& file) const override {
    if (ends_with_nocase(file.name, ".test")) return Claim::by_extension;
    const std::string name(file.name);
    if (file.beside(name + ".ref") || file.beside(name + ".REF")) return Claim::by_neighbour;
    const bool runs = file.named && is_executable(join(file.folder, file.name));
    return runs ? Claim::last_resort : Claim::none;
  }

  std::string_view owner_of(const Sighting& file,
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

  Verdict run(const Test& test, const Attempt& attempt) const override {
    const std::string path = attempt.stem + ".out";
    Command command = command_of(test, attempt, folder_of(test.path),
                                 {{"TEST_OUT", path}, {"ASSAY_INCLUDE", include_folder()}});
    if (command.argv.empty()) command.argv = own_command(test, test_argument(test, command));
    const auto [ending, output] =
        run_to_file(command, path, attempt.interactive, limits_of(test, attempt));

    std::optional<Verdict> verdict = abnormal_verdict(test, ending, Cause::mismatch);
    if (!verdict && ending.code != 0)
      verdict = failure(Cause::exit_code, exit_code_text(ending.code));
    if (!verdict) verdict = judge(test, output, path, attempt.stem + ".diff");
    add_process_notes(*verdict, test, ending);

    const bool kept = verdict->outcome.status == Status::fail || attempt.keep_output;
    if (!kept || ending.kind == Ending::Kind::flooded) remove_tree(path);
    if (kept && verdict->differences.empty() && output.size() != 0) {
      verdict->differences.emplace_back(excerpt_of(output, exists(path) ? path : ""));
    }
    return std::move(*verdict);
  }

  Acceptance accept(const Result& result, AcceptAs as) const override {
    return plan_acceptance(result, as);
  }
};

}  // namespace

const Format& format() {
  static const GoldenFormat instance;
  return instance;
}

}  // namespace assay::golden
