#include "boards/unittest.hpp"
#include "formats/micropython/patterns.hpp"
#include "formats/micropython/tree.hpp"
#include "formats/winetest/wine_report.hpp"
#include "ktap/reader.hpp"
#include "targets.hpp"

namespace assay::fuzz {
namespace {

ktap::CaseTotals cases_in(std::string_view stream, std::size_t piece, ktap::Rules rules) {
  ktap::KtapReader reader(rules);
  for (std::size_t at = 0; at < stream.size(); at += piece) reader.feed(stream.substr(at, piece));
  return reader.finish().totals;
}

}  // namespace

void ktap(std::string_view input) {
  for (const auto rules : {ktap::Rules::ktap, ktap::Rules::kselftest}) {
    const ktap::CaseTotals whole = cases_in(input, input.size(), rules);
    require(whole.checks == cases_in(input, 1 + input.size() % 7, rules).checks,
            "it is all one how a stream arrives");
    require(whole.failed.empty() == (whole.checks.failed == 0), "a failed case has a name");
  }
}

void wine(std::string_view input) {
  winetest::units_in(input);
  winetest::WineReport report("u");
  report.feed(input);
  const Status status = report.finish(0, "").outcome.status;
  require(status == Status::fail || contains(input, "executed") || contains(input, '\x1b'),
          "no summary is never a pass");
}

void micropython(std::string_view input) {
  const auto [reference, output] = halves(input);
  const micropython::RunnerTables tables(reference);
  tables.is_flaky(output);
  if (const auto verdict = board::unittest_verdict(output);
      verdict && board::failed_unittest(output))
    require(verdict->outcome.status == Status::fail, "a failed summary fails");
  micropython::with_matches_replaced(output, reference, "reference");
}

}  // namespace assay::fuzz
