#include "formats/board/json_value.hpp"

#include "support.hpp"

namespace assay::board {
namespace {

TEST(BoardJson, BlamesTheLineAndColumnOfAValue) {
  const JsonValue document = JsonValue::parse(
      "\xEF\xBB\xBF{ // \"é\"\r\n /* é */ \"timeout\" : \"3\\\"0s\",\r\n\"skip\": 10}", "s.json");
  EXPECT_EQ(error_from([&] { document.members()[0].seconds(); }),
            R"(s.json:2:22: "timeout" must be a number of seconds, not "3"0s")");
  EXPECT_EQ(error_from([&] { document.members()[1].boolean(); }),
            R"(s.json:3:9: "skip" must be true or false, not 10)");
}

TEST(BoardJson, BlamesWhatIsMalformed) {
  const auto problem = [](const std::string& text) {
    return error_from([&] { JsonValue::parse(text, "s.json"); });
  };
  EXPECT_THAT(problem("{\n\"a\": [1,\n]}"), StartsWith("s.json:3:1: malformed JSON"));
  EXPECT_THAT(problem(""), StartsWith("s.json:1:1: malformed JSON"));
  EXPECT_THAT(problem(std::string(100'000, '[')), HasSubstr("limit"));
}

RC_GTEST_PROP(BoardJson, GivesAValueOrAnErrorWithAPlace, ()) {
  const std::string text = text_from({"{", "}", "[", "]", "\"a\"", "\"", ":", ",", "1", "1e999",
                                      "//", "\n", "\\", "null", "\xFF"});
  try {
    RC_ASSERT(JsonValue::parse(text, "f").place().line >= 1U);
  } catch (const Error& error) {
    RC_ASSERT(error.diagnostic().line >= 1U &&
              error.diagnostic().line <= split_lines(text).size() + 1);
  }
}

}  // namespace
}  // namespace assay::board
