// libFuzzer's entry. $ASSAY_FUZZ names the target.
#include <fmt/format.h>

#include <cstdint>
#include <cstdlib>
#include <map>

#include "model/diagnostic.hpp"
#include "targets.hpp"

namespace assay::fuzz {

void require(bool holds, std::string_view what) {
  if (holds) return;
  fmt::print(stderr, "not true: {}\n", what);
  std::abort();
}

std::pair<std::string_view, std::string_view> halves(std::string_view input) {
  constexpr std::string_view mark = "====\n";
  const std::size_t middle = input.find(mark);
  if (middle == std::string_view::npos) return {input, {}};
  return {input.substr(0, middle), input.substr(middle + mark.size())};
}

namespace {

auto chosen_target() {
  const std::map<std::string_view, void (*)(std::string_view)> targets{
      {"tap", tap},           {"text", text},           {"patch", patch},
      {"regex", regex},       {"list", list},           {"grammar", grammar},
      {"script", script},     {"exports", exports},     {"settings", settings},
      {"board", board},       {"repl", repl},           {"worker", worker},
      {"words", words},       {"sound", sound},         {"transcript", transcript},
      {"pickle", pickle},     {"harness", harness},     {"cases", cases},
      {"kyua", kyua},         {"ktap", ktap},           {"wine", wine},
      {"kernel", kernel},     {"target", target},       {"sanitizer", sanitizer},
      {"baseline", baseline}, {"traces", traces},       {"micropython", micropython},
      {"kyuafile", kyuafile}, {"kselftest", kselftest}, {"binary", binary},
      {"shard", shard}};
  const char* name = std::getenv("ASSAY_FUZZ");
  require(name != nullptr && targets.contains(name), "ASSAY_FUZZ names a target");
  return targets.at(name);
}

}  // namespace
}  // namespace assay::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto chosen = assay::fuzz::chosen_target();
  try {
    chosen({reinterpret_cast<const char*>(data), size});
  } catch (const assay::Error& error) {
    assay::fuzz::require(!error.diagnostic().message.empty(), "a refusal gives its cause");
  }
  return 0;
}
