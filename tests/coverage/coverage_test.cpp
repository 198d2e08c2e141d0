#include "coverage/claims.hpp"
#include "coverage/exports.hpp"
#include "support.hpp"

namespace assay::coverage {
namespace {

template <typename Items>
std::vector<std::string> full_names(const Items& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.api.module + "." + item.api.name);
  return names;
}

std::vector<std::string> claimed(const std::string& block) {
  return full_names(
      parse_claims("# @START_TEST_COVERAGE@" + block + "@END_TEST_COVERAGE@ after\n", "t", "own"));
}

TEST(Claims, LoseCommentMarksButNotUnderscores) {
  EXPECT_THAT(claimed("\r\n# gdi.A\r\n * __b\n\n// c (ANSI only)\nREM d\n/* spool.drv.E */\n; "),
              ElementsAre("gdi.A", "own.__b", "own.c", "own.d", "spool.drv.E"));
  EXPECT_THAT(claimed(" # one.A # B # "), ElementsAre("one.A", "own.B"));
}

TEST(Claims, NeedBothMarkers) {
  EXPECT_THAT(error_from([] { parse_claims("\n@START_TEST_COVERAGE@\na\n", "t.c", ""); }),
              StartsWith("t.c:2: this coverage block is never closed"));
  EXPECT_THAT(error_from([] { claimed("\n@START_TEST_COVERAGE@\n"); }), StartsWith("t:1:"));
  EXPECT_THAT(error_from([] { parse_claims("@END_TEST_COVERAGE@", "t.c", ""); }),
              StartsWith("t.c:1: no"));
}

TEST(Modules, AreTheSameUnderTheirFileNames) {
  EXPECT_EQ(module_key("KERNEL32.DLL"), "kernel32");
  EXPECT_EQ(module_key("libz.so.1"), module_key("z"));
  EXPECT_EQ(module_key("spool.drv"), "spool.drv");
}

TEST(Exports, OfASpecFile) {
  const auto exports = parse_spec(
      "# remark\n1 stdcall -arch=i386 -private Open(str \\\n  long) OpenImpl\n@ stub Later\n"
      "7 stdcall @(ptr) Hidden\n@ extern counter\n@ cdecl Spaced (ptr) # why\n",
      "dlls/box.drv.spec");
  EXPECT_THAT(full_names(exports),
              ElementsAre("box.drv.Open", "box.drv.Later", "box.drv.counter", "box.drv.Spaced"));
  EXPECT_TRUE(exports.at(1).stub);
  EXPECT_THAT(error_from([] { parse_spec("\n@ stdcal X()\n", "a.spec"); }),
              StartsWith("a.spec:2: unknown"));
  EXPECT_THAT(error_from([] { parse_spec("Open\n", "a.spec"); }), StartsWith("a.spec:1: expected"));
}

TEST(Exports, OfADefFile) {
  EXPECT_THAT(
      full_names(parse_def("; remark\nLIBRARY \"Box.dll\"\nEXPORTS\n  Open@8 @1\n  Shut=Impl\n"
                           "  version DATA\n  @Fast@4\nSECTIONS\n  .data READ\n",
                           "x.def")),
      ElementsAre("Box.Open", "Box.Shut", "Box.version", "Box.Fast"));
  EXPECT_THAT(error_from([] { parse_def("Open\n", "x.def"); }),
              StartsWith("x.def:1: expected EXPORTS"));
}

TEST(Exports, OfAPlainList) {
  EXPECT_THAT(full_names(parse_plain_list("\xEF\xBB\xBFopen\r\n\r\nother.shut # why", "box.txt")),
              ElementsAre("box.open", "other.shut"));
  EXPECT_THAT(error_from([] { parse_plain_list("a\ntwo words\n", "l"); }),
              StartsWith("l:2: expected"));
}

RC_GTEST_PROP(Exports, AreReadOrBlamedWhateverTheFileHolds, ()) {
  const std::string text = text_from(
      {"@", " ", "stub", "EXPORTS", "LIBRARY", "\n", "\\", "(", "=", "-x", "a", "\"", "#"});
  const auto parse = *rc::gen::element(&parse_spec, &parse_def, &parse_plain_list);
  const std::string error = error_from([&] { parse(text, "list"); });
  RC_ASSERT(error.empty() || error.starts_with("list:"));
}

}  // namespace
}  // namespace assay::coverage
