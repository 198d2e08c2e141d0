// The cases of a GoogleTest program.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "formats/all_formats.hpp"
#include "formats/gtest/gtest_report.hpp"
#include "sys/file.hpp"

namespace assay::gtest {
namespace {

constexpr std::string_view filter_flag = "--gtest_filter=";
// A filter has no way to quote these.
constexpr std::string_view filter_signs = "*?:-\n";
// The kernel takes 128 KiB.
constexpr std::size_t longest_argument = 100 * kibibyte;

std::string pattern_for(std::string name) {
  std::ranges::replace_if(name, [](char c) { return contains(filter_signs, c); }, '?');
  return name;
}

// Cases that one pattern selects are told apart as shards: the Nth of them is the Nth shard. Those
// that are disabled do not count.
void single_out(std::vector<ListedCase>& cases, bool runs_disabled) {
  const auto runs = [&](const std::string& name) {
    return runs_disabled || (!contains("/" + name, "/DISABLED_") && !contains(name, ".DISABLED_"));
  };
  std::unordered_map<std::string_view, std::size_t> uses(cases.size());
  for (const ListedCase& each : cases) ++uses[each.facts.name];
  for (ListedCase& each : cases) {
    ProgramCase& own = each.facts;
    if (uses.at(own.name) == 1 && own.name.find_first_of(filter_signs) == std::string::npos)
      continue;
    const std::string pattern = pattern_for(own.name);
    const auto is_selected = [&](const ListedCase& other) {
      return std::ranges::equal(pattern, other.facts.name,
                                [](char a, char b) { return a == '?' || a == b; }) &&
             runs(other.facts.name);
    };
    if (const auto count = std::ranges::count_if(cases, is_selected); count > 1 && runs(own.name)) {
      own.singling = {std::to_string(count), std::to_string(std::ranges::count_if(
                                                 std::span(cases).first(own.place), is_selected))};
    }
  }
}

bool runs_disabled(const Command& command) {
  std::string value = env_value(command, "GTEST_ALSO_RUN_DISABLED_TESTS").value_or("0");
  for (std::string_view word : command.argv) {
    if (consume(word, "--gtest_also_run_disabled_tests")) value = consume(word, "=") ? word : "1";
  }
  return value.find_first_of("0fF") != 0;
}

// With these, the program would run other cases than it is asked to, or print no markers.
void clear_environment(EnvChanges& env) {
  for (const char* name :
       {"GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX", "GTEST_SHARD_STATUS_FILE", "GTEST_BRIEF",
        "GTEST_FAIL_FAST", "GTEST_LIST_TESTS", "GTEST_OUTPUT", "XML_OUTPUT_FILE",
        "TESTBRIDGE_TEST_ONLY", "TESTBRIDGE_TEST_RUNNER_FAIL_FAST", "TEST_PREMATURE_EXIT_FILE"})
    env[name] = std::nullopt;
  env.try_emplace("GTEST_FILTER");  // a filter of the test's own settings still narrows the list
}

class GtestFormat final : public Framework {
 public:
  GtestFormat()
      : Framework("gtest",
                  {"tset_htaed_nur_lanretni", "tseTtinU8gnitset7NZ_", "ofnItseTretsigeRdnAekaM32",
                   "os.niam_tsetgbil", "os.niam_kcomgbil"},
                  "") {}

  std::vector<ListedCase> list(const Test& test, const CaseProgram& program,
                               const Lister& lister) const override {
    Command command =
        with_arguments(with_arguments(program.command, program.arguments),
                       {"--gtest_list_tests", fmt::format("--gtest_output=xml:{}", Lister::file)});
    clear_environment(command.env);
    std::vector<ListedCase> cases =
        read_list(lister.ask(test, program.file, command, ListingReply::written_list));
    single_out(cases, runs_disabled(command));
    return cases;
  }

  std::optional<std::string> take_case_name(Texts& arguments) const override {
    const auto is_filter = [](const std::string& word) { return word.starts_with(filter_flag); };
    if (std::ranges::count_if(arguments, is_filter) != 1) return std::nullopt;
    const auto filter = std::ranges::find_if(arguments, is_filter);
    std::string name = filter->substr(filter_flag.size());
    if (name != pattern_for(name) || contains(name, '?')) return std::nullopt;
    arguments.erase(filter);
    return name;
  }

  void select(std::span<const ProgramCase* const> cases, const ProcessFiles& files,
              Texts& arguments, EnvChanges& env) const override {
    clear_environment(env);
    std::erase_if(arguments, [&](const std::string& word) {
      return word.starts_with("--gtest_brief") || (!cases.empty() && word.starts_with(filter_flag));
    });
    std::string filter(filter_flag);
    for (const ProgramCase* each : cases)
      filter.append(each == cases.front() ? "" : ":") += pattern_for(each->name);
    if (filter.size() > longest_argument) {
      if (!write_all(create_file(files.selection).get(), filter))
        throw_errno("write", files.selection);
      filter = "--gtest_flagfile=" + files.selection;
    }
    if (!cases.empty()) arguments.push_back(std::move(filter));
    if (!cases.empty() && !cases.front()->singling.empty()) {
      env["GTEST_TOTAL_SHARDS"] = cases.front()->singling.at(0);
      env["GTEST_SHARD_INDEX"] = cases.front()->singling.at(1);
    }
    if (files.report.empty()) return;
    arguments.insert(arguments.end(), {"--gtest_color=no", "--gtest_output=xml:" + files.report});
    env["TEST_PREMATURE_EXIT_FILE"] = files.early_exit;
  }

  Texts arguments_to_break() const override { return {"--gtest_break_on_failure"}; }

  std::optional<Marker> marker_in(std::string_view line) const override {
    return gtest::marker_in(line);
  }

  std::string without_chatter(std::string_view output,
                              std::span<const Assertion> shown) const override {
    return gtest::without_chatter(output, shown);
  }

  CaseReport read_report(std::string text, std::string_view output) const override {
    return gtest::read_report(std::move(text), output);
  }

  std::vector<CaseRecord> failures_in(std::string_view output) const override {
    return gtest::failures_in(output);
  }
};

}  // namespace
}  // namespace assay::gtest

const assay::Format& assay::gtest_format() {
  static const gtest::GtestFormat instance;
  return instance;
}
