#include <fmt/format.h>

#include "coverage/claims.hpp"
#include "coverage/exports.hpp"
#include "formats/board/case_lists.hpp"
#include "formats/board/suite_file.hpp"
#include "formats/board/test_case.hpp"
#include "formats/cram/options.hpp"
#include "formats/cram/recognition.hpp"
#include "formats/cram/rewrite.hpp"
#include "formats/ddtt/language/script.hpp"
#include "formats/list/line.hpp"
#include "formats/script.hpp"
#include "match/glob.hpp"
#include "model/placeholders.hpp"
#include "standin/prove/options.hpp"
#include "suite/comment_settings.hpp"
#include "suite/project.hpp"
#include "sys/file.hpp"
#include "targets.hpp"

namespace assay::fuzz {
namespace {

ddtt::SourceFile source(std::string_view name, std::string_view text) {
  return std::make_shared<ddtt::SourceText>(
      ddtt::SourceText{fmt::format("/{}", name), std::string(name), std::string(text)});
}

// Every file that is asked for holds `text`.
ddtt::Reader reader_of(std::string_view text) {
  return ddtt::Reader(
      {.open = [text](std::string_view name, const ddtt::Place&) { return source(name, text); },
       .variable =
           [](const std::string& name) {
             return name.size() % 2 == 0 ? std::optional(name) : std::nullopt;
           }});
}

}  // namespace

void list(std::string_view input) {
  std::set<std::string> names;
  for (const ContainerEntry& entry : list::parse_list(input, "/list.txt", "list.txt")) {
    require(names.insert(entry.name).second, "each line has a name of its own");
    const list::ListLine line = list::parse_line(entry.text);
    for (const ShellWord& word : shell_words(line.command))
      require(word.begin <= word.end && word.end <= line.command.size(), "a word is in its line");
    list::names_file(line.command, list::program_of(line.command).text, line.approximate);
  }
}

void grammar(std::string_view input) {
  ddtt::Reader reader = reader_of(halves(input).second);
  const ddtt::Grammar parsed =
      ddtt::parse_grammar(source("A.GRA", halves(input).first), {}, reader);
  for (const ddtt::Function* function : parsed.own()) {
    if (!function->signature) continue;
    for (const ddtt::Parameter& each : function->signature->parameters)
      ddtt::to_c(each.name.text, each.type);
  }
}

void script(std::string_view input) {
  ddtt::Reader reader = reader_of(halves(input).second);
  const ddtt::Script parsed = ddtt::parse_script(source("A.SCR", halves(input).first), reader);
  for (const ddtt::Thread& thread : parsed.threads) {
    for (std::size_t i = 0; i < thread.statements.size(); ++i) {
      const ddtt::Statement& statement = thread.statements[i];
      require(i < statement.end && statement.end <= thread.statements.size(),
              "a block ends within its thread");
      require(statement.function == nullptr || statement.alias < thread.aliases.size(),
              "a call has an alias");
    }
  }
}

void exports(std::string_view input) {
  constexpr std::array parsers{coverage::parse_spec, coverage::parse_def,
                               coverage::parse_plain_list};
  const std::size_t choice = input.size() % (parsers.size() + 1);
  if (choice == parsers.size()) {
    coverage::parse_claims(input, "test.c", "module");
  } else {
    parsers.at(choice)(input, "module.txt");
  }
}

void settings(std::string_view input) {
  const auto [project, test] = halves(input);
  Settings laid;
  for (const Setting& setting : parse_comment_settings(test, "test.t")) lay(setting, laid);
  for (const Suite& suite : parse_project(project, "assay.toml", "/").suites) {
    for (const PlacedPattern& glob : suite.section.tests) glob.pattern.covers("/tests/a/b.t");
    for (const Setting& setting : suite.section.layer) lay(setting, laid);
  }
}

void board(std::string_view input) {
  // A suite may name any folder, and a fuzzer must not wander.
  if (contains(input, '/') || contains(input, "..") || contains(input, "\\u")) return;
  static const TemporaryFolder folder;
  const auto [suite, test_case] = halves(input);
  write_all(create_file(folder.path() + "/suite.json").get(), suite);
  write_all(create_file(folder.path() + "/case.json").get(), test_case);
  const auto settings = std::make_shared<Settings>(Settings{.root = folder.path()});
  const Warn warn = [](const auto&) {};
  std::vector<Test> tests;
  board::add_suite({TestId("suite.json"), folder.path() + "/suite.json", "board", "", settings}, {},
                   tests, warn);
  board::add_case({TestId("case.json"), folder.path() + "/case.json", "board", "", settings}, {},
                  tests, warn);
  for (const Test& test : tests) board::load_case(test, warn);
}

void transcript(std::string_view input) {
  const auto [text, output] = halves(input);
  cram::likeness_of(text);
  const cram::CramFile file = cram::parse_cram_file(text, 2, "a.t");
  const cram::Rewrite rewritten = cram::rewrite(file, output, "@", {.tolerance = {0.5}});
  require(cram::parse_cram_file(rewritten.text, 2, "a.t").commands.size() == file.commands.size(),
          "output adds no command, and takes none away");
  cram::parse_cramrc(output, ".cramrc");
}

void words(std::string_view input) {
  const auto [pattern, path] = halves(input);
  const PlaceholderValue value = [text = path](std::string_view) { return std::string(text); };
  require(expand(as_template(pattern), value) == pattern, "a quoted template is its text");
  const std::string quoted = glob_quote(path);
  require(Glob(quoted).matches(path) && glob_unquote(quoted) == path &&
              first_wildcard(quoted) == std::string_view::npos,
          "a quoted glob is its text");
  parse_script_head(pattern);
  switch (input.size() % 3) {
    case 0: Glob(pattern).matches(path); break;
    case 1: expand_for_shell(pattern, value); break;
    default: prove::parse_rc(pattern);
  }
}

}  // namespace assay::fuzz
