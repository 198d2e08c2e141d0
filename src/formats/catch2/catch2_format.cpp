// The cases of a Catch2 program, of version 2 or 3.
#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include "formats/all_formats.hpp"
#include "formats/catch2/catch2_report.hpp"
#include "formats/catch2/specs.hpp"
#include "settings/core_keys.hpp"
#include "sys/file.hpp"

namespace assay::catch2 {
namespace {

// Under Bazel, these add a reporter, a filter and shards.
void clear_environment(EnvChanges& env) {
  for (const char* name : {"BAZEL_TEST", "XML_OUTPUT_FILE", "TESTBRIDGE_TEST_ONLY",
                           "TEST_TOTAL_SHARDS", "TEST_SHARD_INDEX"})
    env[name] = std::nullopt;
}

void drop_report_options(Texts& arguments) {
  drop_options(arguments, {"-r", "--reporter", "-o", "--out", "-d", "--durations"});
}

struct Listing {
  std::vector<ListedCase> cases;
  bool is_version_3 = false;
};

// Version 2 takes the same arguments, but prints its list, and exits with the number of cases.
Listing list_selected(const Test& test, const CaseProgram& program, const Texts& specs,
                      const Lister& lister) {
  Command command =
      with_arguments(with_arguments(with_arguments(program.command, specs), program.arguments),
                     {"--order", "decl"});
  clear_environment(command.env);
  const auto ask = [&](const Texts& words, const Lister::Take& take) {
    return lister.ask(test, program.file, with_arguments(command, words), take);
  };
  std::string first = ask({"--list-tests", "--reporter", "xml", "--out", std::string(Lister::file)},
                          [](ListingReply& reply) {
                            if (reply.file == "") reply.file.reset();
                            return !reply.file && contains(reply.out, " test cases:")
                                       ? "\n" + reply.out
                                       : ListingReply::written_list(reply);
                          });
  if (!first.starts_with('\n')) return {read_list(std::move(first)), true};
  return {read_old_lists(ask({"--list-test-names-only", "--verbosity", "high"},
                             [](ListingReply& reply) { return std::move(reply.out); }),
                         first)};
}

class Catch2Format final : public Framework {
 public:
  Catch2Format()
      : Framework("catch2", {"desu eb reve nac noisseS::hctaC", "geRotuA7hctaC5NZ_", "2hctaCbil"},
                  "<TestCase ") {}

  std::vector<ListedCase> list(const Test& test, const CaseProgram& given,
                               const Lister& lister) const override {
    if (holds_mark(given.file, {"ruoloc-ecrof--"}) && !holds_mark(given.file, {"ytisobrev--"}))
      throw Error("it uses Catch 1, whose cases assay cannot run; --format exit runs it whole");
    CaseProgram program = given;
    const Texts specs = take_specs(program.arguments);
    drop_report_options(program.arguments);
    drop_options(program.arguments, {"--order", "-v", "--verbosity", "--use-colour"});
    Texts unsharded = program.arguments;
    const bool is_shard = drop_options(unsharded, {"--shard-count", "--shard-index"});
    auto [cases, is_version_3] =
        list_selected(test, {program.file, program.command, unsharded}, {"*"}, lister);
    // A child that calls exit() crashes while Catch2 takes its output for the XML, and leaves no
    // sign.
    const bool forks =
        !core_keys.serial.of(test) && holds_mark(program.file, {std::string(1, '\0') + "krof"});
    for (ListedCase& each : cases) each.facts.plainly = forks;
    single_out(cases, is_version_3);
    if (specs.empty() && !is_shard) return std::move(cases);
    if (contains(fmt::format("{}", fmt::join(unsharded, " ")), "UnmatchedTestSpec")) {
      for (const std::string& spec : alternatives_in(specs)) {
        if (list_selected(test, {program.file, program.command, unsharded}, {spec}, lister)
                .cases.empty())
          throw Error(fmt::format("no case matches {}", spec));
      }
    }
    const auto identity = [](const ListedCase& each) {
      return std::tie(each.facts.name, each.facts.file, each.facts.line);
    };
    const Listing chosen =
        list_selected(test, program, specs.empty() ? Texts{"~[.]"} : specs, lister);
    std::set<decltype(identity(cases.front()))> wanted;
    for (const ListedCase& each : chosen.cases) wanted.insert(identity(each));
    std::erase_if(cases, [&](const ListedCase& each) { return !wanted.contains(identity(each)); });
    for (ListedCase& each : cases) each.hidden = false;
    return std::move(cases);
  }

  std::optional<std::string> take_case_name(Texts& arguments) const override {
    Texts others = arguments;
    const Texts specs = take_specs(others);
    std::optional<std::string> name = specs.size() == 1 ? name_in(specs.front()) : std::nullopt;
    if (name) arguments = std::move(others);
    return name;
  }

  void select(std::span<const ProgramCase* const> cases, const ProcessFiles& files,
              Texts& arguments, EnvChanges& env) const override {
    clear_environment(env);
    const bool is_singled = !cases.empty() && !cases.front()->singling.empty();
    if (!cases.empty()) {
      take_specs(arguments);
      drop_options(arguments, {"--shard-count", "--shard-index"});
    }
    if (is_singled) drop_options(arguments, {"--order"});
    if (cases.size() == 1) {
      const Texts own = is_singled ? cases.front()->singling : Texts{spec_for(cases.front()->name)};
      arguments.insert(arguments.begin(), own.begin(), own.end());
    } else if (!cases.empty()) {
      std::string specs;
      for (const ProgramCase* each : cases) specs += spec_for(each->name) + "\n";
      if (!write_all(create_file(files.selection).get(), specs))
        throw_errno("write", files.selection);
      arguments.insert(arguments.end(), {"--input-file", files.selection});
    }
    if (files.report.empty() && !is_singled) return;
    // From 3.9 on, the order would be random.
    if (Texts copy = arguments; !drop_options(copy, {"--order"}))
      arguments.insert(arguments.end(), {"--order", "decl"});
    if (files.report.empty()) return;
    drop_report_options(arguments);
    arguments.insert(arguments.end(), {"--reporter", files.is_plain ? "console" : "xml", "--out",
                                       files.report, "--durations", "yes"});
  }

  CaseReport read_report(std::string text, std::string_view /*output*/) const override {
    return catch2::read_report(std::move(text));
  }

  Texts arguments_to_break() const override { return {"--break"}; }

  bool takes_output() const override { return true; }

  CaseRecord read_summary(std::string_view report) const override {
    return catch2::read_summary(report);
  }

  std::vector<CaseRecord> failures_in(std::string_view output) const override {
    return catch2::failures_in(output);
  }
};

}  // namespace
}  // namespace assay::catch2

const assay::Format& assay::catch2_format() {
  static const catch2::Catch2Format instance;
  return instance;
}
