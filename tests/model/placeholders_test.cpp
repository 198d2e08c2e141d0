#include "model/placeholders.hpp"

#include "support.hpp"
#include "sys/process.hpp"

namespace assay {
namespace {

std::string bracketed(std::string_view name) { return "<" + std::string(name) + ">"; }

TEST(Placeholders, AreReplaced) {
  EXPECT_EQ(expand("{dir}/{stem}.in", bracketed), "<dir>/<stem>.in");
}

TEST(Placeholders, LeaveOtherBracesAlone) {
  for (const char* text : {"${HOME}", "{ print }", "{1,2}", "{}", "{open", "a}{"}) {
    EXPECT_EQ(expand(text, bracketed), text);
  }
  EXPECT_EQ(expand("awk '{{print}}'", bracketed), "awk '{print}'");
}

TEST(Placeholders, TheTestIsNeverLookedUpOnPathAsAProgram) {
  const auto expanded = [](std::string_view script) {
    return expand_for_shell(script, [](auto) { return "sort"; });
  };
  EXPECT_EQ(expanded("{test} {test}"), "./sort sort");
  EXPECT_EQ(expanded("cd . && A=1 exec '{name}' | {test}"), "cd . && A=1 exec ''./sort'' | ./sort");
  EXPECT_EQ(expanded(R"(x={test}; echo "; {test}" $(pwd) {test})"),
            R"(x=sort; echo "; sort" $(pwd) sort)");
}

RC_GTEST_PROP(Placeholders, ReachTheShellAsOneWordWhateverQuotesSurroundThem, ()) {
  std::string value =
      text_from({"a", " ", "'", "\"", "$x", "`", "\\", ";", "*", "(", ")", "é", "\n", "#"}) + "z";
  const std::string script = *rc::gen::element<std::string>(
      "printf %s {v}", R"(printf %s "{v}")", "printf %s '{v}'", R"x(printf %s "$(printf %s {v})")x",
      R"x(printf %s "$(printf %s "{v}")")x", R"(: \' "'"; printf %s {v})",
      "# don't\nprintf %s {v}");
  std::string printed;
  run_piped({.argv = {"sh", "-c", expand_for_shell(script, [&](auto) { return value; })}},
            {.out = [&](std::string_view bytes) { printed += bytes; }}, {});
  RC_ASSERT(printed == value);
}

}  // namespace
}  // namespace assay
