#include "formats/ddtt/inspect.hpp"

#include "formats/ddtt/hosting.hpp"
#include "formats/ddtt/judge.hpp"
#include "formats/launch.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::ddtt {
namespace {

template <typename Parse>
auto parsed(const Test& test, Parse parse, std::set<std::string>* files = nullptr) {
  const Command command = command_of(test, {}, folder_of(test.path), {});
  const Search search = search_for(test);
  Reader reader =
      search.reader([&](const std::string& name) { return env_value(command, name.c_str()); });
  auto result = parse(search.read(test.path), reader);
  if (files != nullptr) *files = reader.files();
  return result;
}

}  // namespace

Script script_of(const Test& test) { return parsed(test, parse_script); }

Grammar grammar_of(const Test& test) {
  return parsed(
      test, [](const SourceFile& file, Reader& reader) { return parse_grammar(file, {}, reader); });
}

std::set<std::string> files_of(const Test& test) {
  std::set<std::string> files;
  parsed(test, parse_script, &files);
  return files;
}

std::vector<Diagnostic> problems_of(const Test& test, std::stop_token stop) {
  const TemporaryFolder folder;  // a suite's settings may ask for {tmp}
  const Attempt attempt{.stem = join(folder.path(), "test"),
                        .tmp = join(folder.path(), "tmp"),
                        .suite_tmp = join(folder.path(), "suite"),
                        .stop = std::move(stop)};
  Ledger ledger;
  Spool output(attempt.stem);
  const Ending ending = run_host(test, attempt, "", ledger, output);
  std::vector<Diagnostic> problems;
  for (const Verdict& finding : ledger.findings()) {
    if (finding.outcome.status != Status::fail) continue;  // a note
    problems.push_back(finding.differences.empty() ? Diagnostic{.message = finding.outcome.message}
                                                   : std::get<Diagnostic>(finding.differences[0]));
  }
  if (const auto end = cut_short(test, ending, ledger)) {
    problems.push_back({.file = test.id.text(), .message = end->outcome.message});
  }
  return problems;
}

}  // namespace assay::ddtt
