// Command lists: each line is a command, and the file that its output must match.
#include <fmt/format.h>

#include <algorithm>

#include "formats/all_formats.hpp"
#include "formats/judge.hpp"
#include "formats/list/keys.hpp"
#include "formats/list/line.hpp"
#include "formats/list/line_run.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::list {
namespace {

bool names_an_answer(const FoundFile& file) try {
  const std::string folder = default_input_folder(file.folder);
  std::string text = read_file(join(file.folder, file.name));
  // A list in UTF-16, or with bare CRs, is found too, so that it fails with its cause.
  std::erase(text, '\0');
  return std::ranges::any_of(split_words(without_bom(text), "\r\n"), [&](std::string_view line) {
    if (trim(line).starts_with('#')) return false;
    const std::string answer = parse_line(line).answer;
    return !answer.empty() && is_file(join(folder, answer));
  });
} catch (const Error&) {
  return true;  // it cannot be read, which must fail and not go unseen
}

class ListFormat final : public Format {
 public:
  ListFormat()
      : Format({.name = "list",
                .keys = &list_keys,
                .optional_keys =
                    with_matching_keys({&core_keys.piped, &core_keys.exit, &core_keys.exit_line}),
                .looked_for = "command lists",
                .travels = FormatFacts::Travels::anywhere}) {}

  Claim claim(const FoundFile& file) const override {
    if (!ends_with_nocase(file.name, "-audio.txt") && !ends_with_nocase(file.name, "-text.txt"))
      return Claim::none;
    if (file.named || file.globbed || names_an_answer(file)) return Claim::by_extension;
    if (file.warn) {
      file.warn(fmt::format(
          "{} is not run: no line names an answer that exists; if it is a command list, name it",
          shown_path(join(file.folder, file.name))));
    }
    return Claim::none;
  }

  void list_tests(Test file, std::vector<Test>& tests, const Warn& /*warn*/) const override {
    Settings& settings = own_settings(file);
    Texts tags = core_keys.tags.of(settings);
    for (const std::string_view tag : split_words(stem_of(file.path), "-"))
      tags.push_back(lower(tag));
    core_keys.tags.set(settings, std::move(tags));
    for (ContainerEntry& entry :
         parse_list(read_file(file.path), file.path, shown_path(file.path))) {
      Test& test = tests.emplace_back(file);
      test.id.name = entry.name;
      test.entry = std::make_shared<const ContainerEntry>(std::move(entry));
    }
  }

  std::string advice_for_init(const std::string& /*root*/) const override {
    return "# bin = \"{root}/build\"          # each line's program must be in this folder\n"
           "# tolerance = { abs = 1e-4 }    # how far a sample or a number may be off\n";
  }

  Verdict run(const Test& test, const Attempt& attempt) const override {
    return run_line(test, attempt);
  }

  bool is_isolated(const Test& /*test*/) const override { return true; }

  std::optional<Command> by_hand(const Test& test, const Attempt& attempt) const override {
    return line_command(test, attempt);
  }

  bool reads(const Test& test, std::span<const std::string> paths) const override {
    return test.entry && std::ranges::any_of(paths, [&](const std::string& path) {
             return line_reads(test, path);
           });
  }

  std::vector<std::string> inputs(const Test& test) const override {
    return test.entry ? line_inputs(test) : std::vector{test.path};
  }

  std::vector<Expectation> expectations(const Test& test) const override {
    if (!test.entry || parse_line(test.entry->text).answer.empty()) return {};
    return {line_expectation(test, {})};
  }

  Expectation expectation(const Test& test, const std::string& output) const override {
    return line_expectation(test, output);
  }
};

}  // namespace
}  // namespace assay::list

const assay::Format& assay::list_format() {
  static const list::ListFormat instance;
  return instance;
}
