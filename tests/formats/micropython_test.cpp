#include <fmt/format.h>

#include "formats/micropython/patterns.hpp"
#include "formats/micropython/tree.hpp"
#include "support.hpp"

namespace assay::micropython {
namespace {

bool fits(std::string_view output, std::string_view reference) {
  return with_matches_replaced(output, reference, "a.py.exp") == reference;
}

TEST(MicroPythonPatterns, ABackslashMakesACharacterSpecial) {
  EXPECT_TRUE(fits("f(1) = 12.5\n", "f(1) = \\\\d\\+.5\n"));
  EXPECT_FALSE(fits("f(1) = 12x5\n", "f(1) = \\\\d\\+.5\n"));
  EXPECT_FALSE(fits("12 more\n", "\\\\d\\+\n"));
  EXPECT_FALSE(fits("12\n13\n", "\\\\d\\+\n"));
  EXPECT_THROW(fits("a\n", "\\(\n"), Error);
}

TEST(MicroPythonPatterns, TheWildcardEndsAtTheFirstMatchOfTheNextLine) {
  EXPECT_TRUE(fits("a\nx\ny\nb\n", "a\n########\nb\n"));
  EXPECT_TRUE(fits("a\nb\n", "a\n########\nb\n"));
  EXPECT_FALSE(fits("a\nx\n", "a\n########\nb\n"));
  EXPECT_FALSE(fits("a\nb\nb\n", "a\n########\nb\n"));
}

RC_GTEST_PROP(MicroPythonPatterns, PlainLinesMatchOnlyThemselves, ()) {
  const auto line =
      rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab.*+()[]{}^$ ")));
  const std::string one = *line + "\n";
  const std::string other = *rc::gen::oneOf(
      rc::gen::just(one), rc::gen::map(line, [](const std::string& text) { return text + "\n"; }));
  RC_ASSERT(fits(other, one) == (one == other));
}

TEST(MicroPythonTables, AreReadWithTheirKeys) {
  const RunnerTables tables(R"py(
by_host = {
    "nrf": (
        "a.py",  # not "b.py"
    ),
    "rp2": ("c.py",),
}
by_host["esp"] = by_host["nrf"] + (
    "d.py",
)
def later():
    print("e.py")
)py");
  EXPECT_TRUE(tables.lists("by_host", "a.py", "nrf"));
  EXPECT_TRUE(tables.lists("by_host", "c.py", "rp2"));
  EXPECT_TRUE(tables.lists("by_host", "d.py", "esp"));
  EXPECT_FALSE(tables.lists("by_host", "b.py", "nrf"));
  EXPECT_FALSE(tables.lists("by_host", "a.py", "rp2"));
  EXPECT_FALSE(tables.lists("by_host", "e.py", "esp"));
}

}  // namespace
}  // namespace assay::micropython
