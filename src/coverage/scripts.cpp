#include "coverage/scripts.hpp"

#include <set>

#include "formats/all_formats.hpp"
#include "formats/ddtt/inspect.hpp"
#include "sys/path.hpp"

namespace assay::coverage {

ScriptCoverage script_coverage(const Test& test) {
  ScriptCoverage result;
  if (test.format != ddtt_format().name()) return result;
  const ddtt::Script script = ddtt::script_of(test);
  const auto api_of = [](const ddtt::Function& function) {
    return Api{function.place.file->name, function.name};
  };
  std::set<const ddtt::Grammar*> grammars;
  for (const ddtt::Thread& thread : script.threads) {
    for (const ddtt::AliasDeclaration& alias : thread.aliases) grammars.insert(alias.grammar.get());
  }
  for (const ddtt::Grammar* grammar : grammars) {
    for (const ddtt::Function* function : grammar->own()) {
      result.functions.push_back({.api = api_of(*function), .of_grammar = true});
    }
  }
  for (const ddtt::Statement* call : ddtt::first_calls(script)) {
    const ddtt::Function& function = *call->function;
    const auto claim = [&](Api api) {
      result.calls.push_back({std::move(api), call->place.file->name, call->place.line});
    };
    claim(api_of(function));
    if (!function.signature) continue;
    claim({std::string(file_name(function.library)),
           function.symbol.empty() ? lower(function.name) : function.symbol});
  }
  return result;
}

}  // namespace assay::coverage
