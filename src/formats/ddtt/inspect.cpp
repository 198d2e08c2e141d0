#include "formats/ddtt/inspect.hpp"

#include <filesystem>

#include "formats/ddtt/hosting.hpp"
#include "formats/ddtt/judge.hpp"
#include "formats/launch.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::ddtt {
namespace {

// Stands in for a run's folder, since a suite's settings may ask for {tmp}.
class Scratch {
 public:
  Scratch()
      : path_(absolute_path((std::filesystem::temp_directory_path() / "assay-XXXXXX").string())) {
    if (mkdtemp(path_.data()) == nullptr) throw_errno("make the folder", path_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { remove_tree(path_); }

  Attempt attempt() const { return {join(path_, "test"), join(path_, "suite")}; }

 private:
  std::string path_;
};

template <typename Parse>
auto parsed(const Test& test, Parse parse) {
  const Command command = command_of(test, {}, folder_of(test.path), {});
  const Search search = search_for(test);
  Reader reader =
      search.reader([&](const std::string& name) { return env_value(command, name.c_str()); });
  return parse(search.read(test.path), reader);
}

}  // namespace

Script script_of(const Test& test) { return parsed(test, parse_script); }

Grammar grammar_of(const Test& test) {
  return parsed(
      test, [](const SourceFile& file, Reader& reader) { return parse_grammar(file, {}, reader); });
}

std::vector<Diagnostic> problems_of(const Test& test, std::stop_token stop) {
  const Scratch scratch;
  Attempt attempt = scratch.attempt();
  attempt.stop = std::move(stop);
  Ledger ledger;
  Spool output(attempt.stem);
  const Ending ending = run_host(test, attempt, "", ledger, output);
  std::vector<Diagnostic> problems;
  for (const Verdict& finding : ledger.findings()) {
    problems.push_back(finding.differences.empty() ? Diagnostic{.message = finding.outcome.message}
                                                   : std::get<Diagnostic>(finding.differences[0]));
  }
  if (const auto end = cut_short(test, ending, ledger)) {
    problems.push_back({.file = test.id, .message = end->outcome.message});
  }
  return problems;
}

}  // namespace assay::ddtt
