#include "model/wire.hpp"

#include "settings/core_keys.hpp"
#include "support.hpp"

namespace assay {
namespace {

Result failed_result() {
  Settings settings;
  core_keys.env.set(settings, {{"SET", "1"}, {"UNSET", std::nullopt}});
  core_keys.scrub.set(settings, {{"0x.*", "ADDR"}});
  Result result{{TestId("caf\xE9.test"), "/p/caf\xE9.test", "golden", "win98",
                 std::make_shared<Settings>(settings)},
                failure(Cause::mismatch, "differs")};
  result.verdict.differences = {TextDifference{.rows = {{1, 1, "\xFF\n", "b", true}}},
                                Excerpt{.text = "tail"}};
  result.verdict.recordings = {{.output = "/out", .fingerprints = {{"/ref", "1:2"}}}};
  return result;
}

TEST(Wire, KeepsBytesThatAreNotUtf8) {
  const Result sent = failed_result();
  const Result got = decode(encode(sent.test, sent.verdict));
  EXPECT_EQ(got.test.path, sent.test.path);
  EXPECT_EQ(core_keys.env.of(got.test), core_keys.env.of(sent.test));
  EXPECT_EQ(core_keys.scrub.of(got.test).at(0).with, "ADDR");
  EXPECT_EQ(got.verdict.outcome.cause, Cause::mismatch);
  EXPECT_EQ(std::get<TextDifference>(got.verdict.differences.at(0)).rows.at(0).expected, "\xFF\n");
  EXPECT_EQ(std::get<Excerpt>(got.verdict.differences.at(1)).text, "tail");
  EXPECT_TRUE(can_accept(got.verdict));
}

RC_GTEST_PROP(Wire, RefusesEveryTruncatedRecord, ()) {
  const Result sent = failed_result();
  const std::string bytes = encode(sent.test, sent.verdict);
  RC_ASSERT_THROWS_AS(decode(bytes.substr(0, number_below(bytes.size()))), Error);
}

}  // namespace
}  // namespace assay
