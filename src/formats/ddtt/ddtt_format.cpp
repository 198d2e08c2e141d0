// DDTT: keyword scripts that call C APIs from several threads, and check what comes back.
#include <fmt/format.h>

#include <algorithm>

#include "formats/all_formats.hpp"
#include "formats/ddtt/coverage.hpp"
#include "formats/ddtt/hosting.hpp"
#include "formats/ddtt/inspect.hpp"
#include "formats/ddtt/judge.hpp"
#include "formats/ddtt/keys.hpp"
#include "formats/ddtt/log_entries.hpp"
#include "formats/launch.hpp"
#include "settings/target_keys.hpp"
#include "sys/file.hpp"

namespace assay::ddtt {
namespace {

// Scripts often give their logs the same names, so each has a folder of its own.
std::string log_folder_of(const Test& test, const Attempt& attempt) {
  const std::string& chosen = ddtt_keys.log_dir.of(test);
  if (chosen.empty()) return attempt.stem + ".logs";
  std::string folder = expand_path(chosen, test);
  const std::string id = test.id.text();
  for (const std::string_view part : split_words(id, "/")) {
    folder += fmt::format("/{}{}", part == ".." ? "%" : "", part);
  }
  return fmt::format("{}{}{}.logs", folder, test.variant.empty() ? "" : "-", test.variant);
}

class DdttFormat final : public Format {
 public:
  DdttFormat()
      : Format({.name = "ddtt",
                .keys = &ddtt_keys,
                .optional_keys = {&core_keys.tolerance},
                .coverage_keys = {&ddtt_keys.lib_path},
                .looked_for = "NAME.SCR",
                .default_extension = "SCR",
                .has_fragments = true,
                .travels = FormatFacts::Travels::to_guests}) {}

  Claim claim(const FoundFile& file) const override {
    return ends_with_nocase(file.name, ".scr") ? Claim::by_extension : Claim::none;
  }

  std::vector<std::string> fragments_among(std::span<const Test* const> files) const override {
    std::set<std::string> imported;
    std::vector<std::string> unfit;
    for (const Test* file : files) {
      try {
        imported.merge(files_of(*file));
      } catch (const Error&) {
        if (ends_with_nocase(file->path, ".scr")) unfit.push_back(file->path);
      }
    }
    std::erase_if(unfit,
                  [&](const std::string& path) { return !imported.contains(real_place(path)); });
    return unfit;
  }

  std::string advice_for_init(const std::string& /*root*/) const override {
    return "# lib-path = [\"{root}/build\"]    # where the stubs and the library under test are\n";
  }

  // A guest has devices of its own.
  void check_beforehand(const Test& test) const override {
    for (const std::string& device : ddtt_keys.writable.of(test)) {
      if (!contains(device, "://") && !exists(device) && venue_of(test) == Venue::home)
        throw Error(fmt::format("--allow-write {}: no such device", shown_path(device)));
    }
  }

  Verdict run(const Test& test, const Attempt& attempt) const override {
    Ledger ledger;
    Spool output(attempt.stem + ".out");
    const Ending ending = run_host(test, attempt, log_folder_of(test, attempt), ledger, output);
    Verdict verdict = judge(test, ending, ledger, attempt.keeps_output());
    if (!output.empty() && attempt.shows_output_after(verdict)) {
      verdict.differences.emplace_back(output.save("output"));
    }
    return verdict;
  }

  std::string why_only_once(const Test& test) const override {
    if (!ddtt_keys.writable.of(test).empty()) return "it may write to a device";
    return ddtt_keys.log_dir.of(test).empty() ? "" : "that would overwrite its logs";
  }

  std::vector<LogEntry> entries_of(const Excerpt& log) const override {
    return log_entries(log.text);
  }

  coverage::Implied coverage_of(const Test& test) const override { return script_coverage(test); }

  bool reads(const Test& test, std::span<const std::string> paths) const override {
    const std::set<std::string> files = files_of(test);
    return std::ranges::any_of(paths,
                               [&](const std::string& path) { return files.contains(path); });
  }
};

}  // namespace
}  // namespace assay::ddtt

const assay::Format& assay::ddtt_format() {
  static const ddtt::DdttFormat instance;
  return instance;
}
