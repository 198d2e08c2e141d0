#include "formats/micropython/skips.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "model/diagnostic.hpp"
#include "model/text.hpp"
#include "sys/path.hpp"

namespace assay::micropython {
namespace {

// In the lists below, a name with a slash is a path from the tree, and any other is a file's name.
// Neither has its ".py". A star at either end stands for any text.
bool is_among(std::string_view names, std::string_view test) {
  test.remove_suffix(extension_of(test).size());
  return std::ranges::any_of(split_words(names), [&](std::string_view name) {
    const std::string_view subject = contains(name, '/') ? test : file_name(test);
    const bool any_start = consume(name, "*");
    if (!name.ends_with('*')) return any_start ? subject.ends_with(name) : subject == name;
    name.remove_suffix(1);
    return any_start ? contains(subject, name) : subject.starts_with(name);
  });
}

struct Feature {
  std::string_view probe;
  std::string_view output;  // of a build that has it
  std::string_view tests;
  std::string_view table;  // of run-tests.py, which names more tests
};

constexpr auto features = std::to_array<Feature>({
    {"async_check", "async\n", "async_* asyncio_* *_async"},
    {"bytearray", "bytearray\n", "bytearray* *_bytearray"},
    {"byteorder", std::endian::native == std::endian::little ? "little\n" : "big\n", "*_endian"},
    {"complex", "complex\n",
     "float/complex1 float/complex1_intbig float/complex1_micropython float/complex_dunder "
     "float/complex_reverse_op float/complex_special_methods float/int_big_float float/true_value "
     "float/types"},
    {"const", "1\n", "const*"},
    {"coverage", "coverage\n", "cmdline/cmd_parsetree cmdline/repl_sys_ps1_ps2 extmod/ssl_poll"},
    {"fstring", "a=1\n", "string_fstring* *_fstring"},
    {"int_64", "4611686018427387904\n", "int_64* *_int64"},
    {"int_big", "1000000000000000000000000000000000000000000000\n", "int_big* *_intbig ffi_int*"},
    {"native_check", "native\n", "native_* viper_*"},
    {"set_check", "{1}\n", "set_* frozenset* *_set"},
    {"slice", "slice\n", "*slice*", "tests_requiring_slice"},
    {"tstring", "tstring\n", "string_tstring* *_tstring"},
});

// From target_info.py. Older releases print fewer of these, and have a probe for floats.
struct BuildFacts {
  std::string platform = "linux";
  std::string threads;
  std::uint64_t float_bits = 64;
  bool has_unicode = true;
  std::string error_reporting;
};

BuildFacts facts_of(const Probe& probe) {
  BuildFacts facts;
  const std::string line = probe("target_info").value_or("");
  if (std::string_view text = line; text.ends_with("CRASH")) {
    text.remove_suffix(std::string_view("CRASH").size());
    throw Error(
        fmt::format("feature_check/target_info.py fails, so nothing is known of this build{}{}",
                    trim(text).empty() ? "" : ": ", clip(last_line(text), 200)));
  }
  const std::vector<std::string_view> words = split_words(line);
  if (!words.empty()) facts.platform = words.front();
  const auto unicode =
      std::ranges::find_if(words, [](auto word) { return word == "True" || word == "False"; });
  std::string bits;
  if (unicode != words.end() && unicode - words.begin() > 2) {
    facts.has_unicode = *unicode == "True";
    facts.threads = unicode[-2];
    bits = unicode[-1];
    if (unicode + 1 != words.end()) facts.error_reporting = unicode[1];
  } else {
    bits = probe("float").value_or("");
  }
  std::string_view digits = bits;
  facts.float_bits = consume_number(digits).value_or(facts.float_bits);
  return facts;
}

std::string lacking_feature(const TreePlace& place, const Probe& probe) {
  const auto lacks = [&](std::string_view tests, std::string_view name, auto is_lacking) {
    const auto output = is_among(tests, place.name) ? probe(name) : std::nullopt;
    return output && is_lacking(*output);
  };
  for (const Feature& feature : features) {
    const bool is_listed = !feature.table.empty() && place.tables->lists(feature.table, place.name);
    if (lacks(is_listed ? "*" : feature.tests, feature.probe,
              [&](const auto& text) { return text != feature.output; }))
      return std::string(feature.probe);
  }
  if (lacks("*reverse_op*", "reverse_ops", [](const auto& text) { return text == "TypeError\n"; }))
    return "reverse_ops";
  const auto lacks_true = [](const std::string& text) { return !contains(text, "True"); };
  if (lacks("cmdline/repl_emacs_keys", "repl_emacs_check", lacks_true)) return "repl_emacs_check";
  if (lacks("cmdline/repl_words_move", "repl_words_move_check", lacks_true))
    return "repl_words_move_check";
  // It prints the architecture, and then its extensions.
  const auto lacks_assembler = [&](const std::string& text) {
    return trim(text).empty() ||
           std::ranges::any_of(split_words("thumb2 vfp zba zcmp"), [&](auto part) {
             return !contains(text, part) &&
                    is_among(fmt::format("asm_{0}_* asm_ext_{0}", part), place.name);
           });
  };
  return lacks("asm*", "inlineasm", lacks_assembler) ? "inlineasm" : "";
}

}  // namespace

std::string reason_to_skip(const TreePlace& place, const Probe& probe, bool on_board) {
  if (place.tree.empty()) return {};
  const BuildFacts build = facts_of(probe);
  const RunnerTables& tables = *place.tables;
  const auto is = [&](std::string_view names) { return is_among(names, place.name); };

  if (build.float_bits == 0 && (is("float/*") || tables.lists("tests_requiring_float", place.name)))
    return "this build has no floats";
  if ((build.float_bits < 32 &&
       is("float/float2int_intbig float/float_struct_e float/bytes_construct "
          "float/bytearray_construct float/float_format_ints_power10")) ||
      (build.float_bits < 64 &&
       is("float/float_divmod float/float2int_doubleprec_intbig float/float_struct_e_doubleprec "
          "float/float_format_ints_doubleprec float/float_parse_doubleprec")))
    return fmt::format("this build's floats have only {} bits", build.float_bits);
  if (!build.has_unicode && is("unicode/* extmod/json_loads")) return "this build has no Unicode";
  if (build.threads == "None" && is("thread/*")) return "this build has no threads";
  if (build.threads == "unsafe" && is("thread/mutate_*"))
    return "this build's threads share no lock";

  const bool is_pc =
      build.platform == "linux" || build.platform == "darwin" || build.platform == "win32";
  if ((on_board && is("cmdline/*")) ||
      (!is_pc && is("import/* io/* ports/unix/* basics/exception_chain micropython/meminfo "
                    "unicode/file1 unicode/file2 unicode/file_invalid")))
    return "it is not for boards";
  if (tables.lists("platform_tests_to_skip", place.name, build.platform))
    return "run-tests.py skips it on " + build.platform;
  const std::string& level = build.error_reporting;
  if ((level == "none" || level == "terse") &&
      (tables.lists("error_reporting_tests_to_skip", place.name, level) ||
       tables.lists("error_reporting_tests_to_skip", place.name, "terse")))
    return "this build's error messages are too short";
  const std::string feature = lacking_feature(place, probe);
  return feature.empty()
             ? ""
             : fmt::format("this build lacks what feature_check/{}.py looks for", feature);
}

}  // namespace assay::micropython
