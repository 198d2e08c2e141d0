#include "init/draft.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "formats/registry.hpp"
#include "match/glob.hpp"
#include "model/placeholders.hpp"
#include "settings/toml_text.hpp"
#include "sys/path.hpp"

namespace assay::init {
namespace {

// Each part follows a line "#: NAME".
constexpr std::string_view draft_parts =
#include "init/parts.toml.inc"
    ;

std::string part(std::string_view name) {
  const std::string mark = fmt::format("#: {}\n", name);
  const std::size_t at = draft_parts.find(mark);
  if (at == std::string_view::npos) return {};
  const std::string_view rest = draft_parts.substr(at + mark.size());
  return std::string(rest.substr(0, rest.find("#: ")));
}

std::string toml_list(std::span<const std::string> texts) {
  std::vector<std::string> items;
  for (const std::string& text : texts) items.push_back(toml_string(text));
  const std::string line = fmt::format("[{}]", fmt::join(items, ", "));
  return line.size() < 85 ? line : fmt::format("[\n  {},\n]", fmt::join(items, ",\n  "));
}

std::string suite_head(std::string_view remark, std::string_view name,
                       std::span<const std::string> globs) {
  return fmt::format("\n# {}\n[[suite]]\nname = {}\ntests = {}\n", remark, toml_string(name),
                     toml_list(globs));
}

std::string commented_out(std::string_view text) {
  std::string result;
  for (const std::string_view line : split_lines(text))
    result.append(line == "\n" || line.starts_with('#') ? "" : "# ").append(line);
  return result;
}

void add_pairs(const Pairs& pairs, std::set<std::string>& names, Draft& draft) {
  const std::string folder = pairs.folder == "." ? "" : glob_quote(pairs.folder) + "/";
  std::string name = replace_all(pairs.folder == "." ? "pairs" : pairs.folder, ":", "_");
  while (!names.insert(name).second) name += "-pairs";
  const std::string command = pairs.run_themselves ? "" : part("command " + pairs.extension);
  const bool runs = pairs.run_themselves || !command.empty();
  const bool ready = runs && pairs.likely;
  const std::string step = runs ? "Check that they are tests" : "Give the command";

  std::string text = suite_head(
      count_of(pairs.count, "file") + " beside the expected output." +
          (ready ? " Check how they run." : " " + step + ", and take the # from each line."),
      name, std::vector{folder + "*" + glob_quote(pairs.extension)});
  std::vector<std::string> left_out;
  left_out.reserve(pairs.unpaired.size());
  for (const std::string& file : pairs.unpaired) left_out.push_back(folder + glob_quote(file));
  if (!left_out.empty()) text += fmt::format("exclude = {}\n", toml_list(left_out));
  text += runs ? command : part(pairs.extension == ".in" ? "filter" : "command");
  if (pairs.have_input) text += part("input");
  text += fmt::format("reference = \"{{dir}}/{{stem}}{}\"\n", pairs.reference_extension);
  draft.text += ready ? text : commented_out(text);
  draft.summary.push_back(fmt::format("{}: {} of NAME{} and NAME{}{}", name,
                                      count_of(pairs.count, "pair"), pairs.extension,
                                      pairs.reference_extension,
                                      ready  ? ""
                                      : runs ? "; commented out, since they may be no tests"
                                             : "; commented out until you give its command"));
}

// Of several, the user must choose: they are mostly the same tests, built in different ways.
void add_build(const FoundBuild& build, const Findings& findings, std::set<std::string>& names,
               Draft& draft) {
  const std::string folder = relative_path(build.folder, findings.root);
  const std::string_view format = build.format->name();
  const bool ready = findings.builds.size() == 1;
  std::string name = ready ? std::string(format) : replace_all(folder, ":", "_");
  while (!names.insert(name).second) name += "-build";
  const std::string text =
      suite_head(fmt::format("The tests of a build folder, in the format {}.{}", format,
                             ready ? "" : " To run them, take the # from each line."),
                 name, std::vector{glob_quote(folder)}) +
      fmt::format("format = \"{}\"\n", format) + part("build");
  draft.text += ready ? text : commented_out(text);
  draft.summary.push_back(fmt::format("{}: the build folder {}{}", name, folder,
                                      ready ? "" : "; commented out until you choose one"));
}

}  // namespace

Draft draft_for(const Findings& findings) {
  Draft draft{part("top")};
  std::set<std::string> names;
  for (const auto& [format, found] : findings.by_format) {
    names.insert(format);
    const bool ready = !found.may_be_foreign || findings.builds.empty();
    const std::string doubt = "they have no references, and may belong to the build folder's tests";
    const std::string what = count_of(found.count, format + " file");
    const std::string text =
        suite_head(ready ? what + "." : fmt::format("{}, but {}.", what, doubt), format,
                   found.globs) +
        format_named(format).advice_for_init(findings.root);
    draft.text += ready ? text : commented_out(text);
    draft.summary.push_back(fmt::format("{}: {}{}", format, count_of(found.count, "file"),
                                        ready ? "" : "; commented out, since " + doubt));
  }
  for (const FoundBuild& build : findings.builds) add_build(build, findings, names, draft);
  for (Pairs pairs : findings.pairs) {
    pairs.likely = pairs.likely && findings.builds.empty();  // its harness may run them already
    add_pairs(pairs, names, draft);
  }
  if (names.empty()) draft.text += part("nothing");
  draft.summary.emplace_back(names.empty() ? "no tests were found, so it holds only an example"
                                           : "`assay list -v` shows what each test would run");
  return draft;
}

}  // namespace assay::init
