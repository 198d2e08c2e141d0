#include "baseline/baseline_file.hpp"

#include "support.hpp"

namespace assay {
namespace {

RC_GTEST_PROP(BaselineFile, AnyIdAndAnyTraitAreReadAsTheyWereWritten, ()) {
  const auto word = [] {
    return text_from(
        {"a", " ", "\"", "\\", "#", "[", "\n", "\r", {'\0'}, "\xff", "flaky", "=======", "\\x41"});
  };
  BaselineFile file{.crlf = *rc::gen::arbitrary<bool>()};
  for (std::size_t count = number_below(4); count > 0; --count)
    file.lines[{word(), number_below(2) == 0 ? "" : "arm"}] = {
        number_below(2) == 0, {"check", word(), word()}, "# \"why", {"# above"}};
  const BaselineFile read = parse_baseline(baseline_text(file), "b");
  RC_ASSERT(read.lines.size() == file.lines.size());
  for (const auto& [key, line] : file.lines) {
    RC_ASSERT(read.lines.at(key).traits == line.traits);
    RC_ASSERT(read.lines.at(key).flaky == line.flaky);
  }
  RC_ASSERT(baseline_text(read) == baseline_text(file));
}

}  // namespace
}  // namespace assay
