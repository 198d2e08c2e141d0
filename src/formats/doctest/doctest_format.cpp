// The cases of a doctest program. They are selected by their numbers, since a filter cannot quote
// `*` or `?`, and two cases may share a name.
#include <fmt/format.h>

#include <algorithm>

#include <set>
#include "formats/all_formats.hpp"
#include "formats/doctest/doctest_report.hpp"

namespace assay::doctest {
namespace {

// The value, if the word is one of these options. Each may have any dashes, and "dt-", before it.
std::optional<std::string_view> value_of(std::string_view word,
                                         std::initializer_list<std::string_view> names) {
  if (!word.starts_with('-')) return std::nullopt;
  word.remove_prefix(std::min(word.find_first_not_of('-'), word.size()));
  consume(word, "dt-");
  const std::size_t sign = std::min(word.find('='), word.size());
  if (std::ranges::count(names, word.substr(0, sign)) == 0) return std::nullopt;
  return word.substr(std::min(sign + 1, word.size()));
}

// The user's would win over assay's, or move the numbers.
void drop_own_options(Texts& arguments) {
  std::erase_if(arguments, [](const std::string& word) {
    return value_of(word, {"reporters", "r", "out", "o", "quiet", "q", "no-skip", "ns",
                           "no-skipped-summary", "nss", "duration", "d"});
  });
}

bool runs_skipped(const Texts& arguments) {
  return std::ranges::any_of(arguments, [](const std::string& word) {
    const auto value = value_of(word, {"no-skip", "ns"});
    return value && !contains(" 0 false off no ", fmt::format(" {} ", lower(*value)));
  });
}

// Older releases do not say which cases are skipped, but leave those out of their usual list.
void mark_skips(std::vector<ListedCase>& all, const std::vector<ListedCase>& usual) {
  std::multiset<std::tuple<std::string, std::string, std::size_t>> running;
  for (const ListedCase& each : usual)
    running.emplace(each.facts.name, each.facts.file, each.facts.line);
  for (ListedCase& each : all)
    each.facts.disabled =
        running.extract({each.facts.name, each.facts.file, each.facts.line}).empty();
}

class DoctestFormat final : public Framework {
 public:
  DoctestFormat()
      : Framework("doctest", {"slevel-retlif-esacbus-td", "tseTger7liated6tsetcod7NZ_"},
                  "<TestCase ") {}

  std::vector<ListedCase> list(const Test& test, const CaseProgram& program,
                               const Lister& lister) const override {
    Texts arguments = program.arguments;
    drop_own_options(arguments);
    const auto ask = [&](const Texts& words) {
      Command command = with_arguments(with_arguments(program.command, arguments), words);
      command = with_arguments(std::move(command), {"--dt-list-test-cases", "--dt-reporters=xml",
                                                    fmt::format("--dt-out={}", Lister::file)});
      return lister.ask(test, program.file, command, ListingReply::written_list);
    };
    std::string all = ask({"--dt-no-skip"});
    const bool marks_skips = contains(all, "\" skipped=\"");
    std::vector<ListedCase> cases = read_list(std::move(all));
    if (!marks_skips && !cases.empty()) mark_skips(cases, read_list(ask({})));
    // --first has left out the cases before it, but the numbers count them.
    std::size_t first = 1;
    for (const std::string& word : arguments) {
      if (auto digits = value_of(word, {"first", "f"}))
        first = std::max<std::size_t>(consume_number(*digits).value_or(1), 1);
    }
    const bool runs_all = runs_skipped(program.arguments);
    for (ListedCase& each : cases) {
      each.facts.place += first - 1;
      each.facts.disabled = each.facts.disabled && !runs_all;
    }
    return cases;
  }

  std::optional<std::string> take_case_name(Texts& arguments) const override {
    const auto filter_in = [](const std::string& word) {
      return value_of(word, {"test-case", "tc"});
    };
    const auto is_filter = [&](const std::string& word) { return filter_in(word).has_value(); };
    if (std::ranges::count_if(arguments, is_filter) != 1) return std::nullopt;
    const auto filter = std::ranges::find_if(arguments, is_filter);
    const std::string_view pattern = filter_in(*filter).value_or("");
    if (replace_all(pattern, "\\,", "").find_first_of("*?,\\") != std::string::npos)
      return std::nullopt;
    std::string name = replace_all(pattern, "\\,", ",");
    arguments.erase(filter);
    return name;
  }

  bool can_follow(const ProgramCase& last, const ProgramCase& next) const override {
    return next.place == last.place + 1;
  }

  void select(std::span<const ProgramCase* const> cases, const ProcessFiles& files,
              Texts& arguments, EnvChanges& /*env*/) const override {
    const bool counts_skipped = !cases.empty() || runs_skipped(arguments);
    drop_own_options(arguments);
    if (counts_skipped) arguments.emplace_back("--dt-no-skip");
    if (!cases.empty()) {
      std::erase_if(arguments, [](const std::string& word) {
        return value_of(word, {"first", "f", "last", "l"});
      });
      arguments.insert(arguments.end(), {fmt::format("--dt-first={}", cases.front()->place + 1),
                                         fmt::format("--dt-last={}", cases.back()->place + 1)});
    }
    if (files.report.empty()) return;
    arguments.insert(arguments.end(), {"--dt-reporters=xml", "--dt-out=" + files.report,
                                       "--dt-duration", "--dt-no-skipped-summary"});
  }

  CaseReport read_report(std::string text, std::string_view /*output*/) const override {
    return doctest::read_report(std::move(text));
  }

  std::vector<CaseRecord> failures_in(std::string_view output) const override {
    return doctest::failures_in(output);
  }
};

}  // namespace
}  // namespace assay::doctest

const assay::Format& assay::doctest_format() {
  static const doctest::DoctestFormat instance;
  return instance;
}
