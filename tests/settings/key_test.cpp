#include "formats/registry.hpp"
#include "model/wire.hpp"
#include "suite/comment_settings.hpp"
#include "support.hpp"

#include <set>

namespace assay {
namespace {

const AnyKey& key_named(std::string_view name) {
  return **std::ranges::find(all_keys(), name, &AnyKey::name);
}

// As a worker gets them.
Settings settings_after(const std::string& comments, std::string_view key, const Texts& words) {
  Layer layer = parse_comment_settings(comments, "t");
  key_named(key).read_flag(words, layer);
  Settings settings;
  lay(layer, settings);
  return decode_settings(encode(settings));
}

TEST(Key, SharesNeitherItsNameNorItsFlagWithAnother) {
  std::set<std::string_view> taken;
  for (const AnyKey* key : all_keys()) {
    EXPECT_TRUE(taken.insert(key->name()).second) << key->name();
    EXPECT_TRUE(key->flag().name.empty() || taken.insert(key->flag().name).second) << key->name();
  }
}

TEST(Key, LetsAFlagChangeOnlyItsPartOfAValue) {
  const Settings settings =
      settings_after("# assay: tolerance = { abs = 1, rel = 2 }", "tolerance", {".5"});
  EXPECT_EQ(core_keys.tolerance.of(settings).abs, 0.5);
  EXPECT_EQ(core_keys.tolerance.of(settings).rel, 2);
  EXPECT_EQ(core_keys.timeout.of(settings), 300);
}

TEST(Key, PutsARepeatedFlagsValuesFirstInTheirOrder) {
  const Settings settings =
      settings_after("# assay: lib-path = 'own'", "lib-path", {"/usr", "/dev"});
  EXPECT_THAT(std::get<Texts>(settings.values.at("lib-path")), ElementsAre("/usr", "/dev", "own"));
  EXPECT_EQ(settings.origins.at("lib-path").place, "--lib-path /usr --lib-path /dev");
}

TEST(Key, AddsEachMemberOfATable) {
  const Settings settings = settings_after("# assay: set = { A = '1', b = '2' }", "set", {"a=3 4"});
  EXPECT_EQ(std::get<NamedTexts>(settings.values.at("set")),
            (NamedTexts{{"a", "3 4"}, {"b", "2"}}));
  EXPECT_EQ(settings.origins.at("set.a").place, "--set 'a=3 4'");
  EXPECT_EQ(settings.origins.at("set.b").place, "t:1");
}

TEST(Key, NamesTheFlagWhoseValueIsWrong) {
  EXPECT_THAT(error_from([] { settings_after("", "retries", {"1.5"}); }),
              StartsWith("--retries 1.5: it must be a whole number"));
}

TEST(Key, ThatOnlyAFlagMaySetIsUnknownInAFile) {
  EXPECT_THAT(error_from([] { parse_comment_settings("# assay: allow-write = '/dev/sda'", "t"); }),
              HasSubstr("unknown key"));
}

}  // namespace
}  // namespace assay
