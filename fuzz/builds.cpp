#include "formats/automake/make_database.hpp"
#include "formats/automake/results_file.hpp"
#include "formats/ctest/cmake_text.hpp"
#include "formats/ctest/ctest_entries.hpp"
#include "formats/meson/meson_entries.hpp"
#include "formats/meson/protocols.hpp"
#include "targets.hpp"

namespace assay::fuzz {

void pickle(std::string_view input) {
  const meson::Pickle read(input);
  const std::size_t count =
      meson::entries_of(read.top(), {.folder = "/build"}, [](std::string_view /*message*/) {
      }).size();
  require(count == read.top().items.size(), "no test is lost");
}

void harness(std::string_view input) {
  const auto [first, second] = halves(input);
  for (const meson::TestProtocol protocol : {meson::TestProtocol::tap, meson::TestProtocol::rust}) {
    meson::OutputJudge judge(protocol, input.size() % 2 == 0 ? 100 : 112);
    judge.add(first);
    const Outcome outcome = judge.finish(0).outcome;
    require(outcome.checks.failed == 0 || outcome.status == Status::fail,
            "a failed check fails its test");
  }
  automake::verdict_in_results(first);
  const automake::MakeDatabase database(first);
  database.depends_on_target("$(A)");
  database.pattern_rules_for("a.log");
  const ctest::Cache cache(first);
  ctest::entries_of(ctest::parse_declarations(second, ""), {.folder = "/build"},
                    [](std::string_view /*message*/) {});
}

}  // namespace assay::fuzz
