#include "formats/ddtt/coverage.hpp"

#include <set>

#include "formats/ddtt/inspect.hpp"
#include "sys/path.hpp"

namespace assay::ddtt {

coverage::Implied script_coverage(const Test& test) {
  coverage::Implied result;
  const Script script = script_of(test);
  const auto api_of = [](const Function& function) {
    return coverage::Api{function.place.file->name, function.name};
  };
  std::set<const Grammar*> grammars;
  for (const Thread& thread : script.threads) {
    for (const AliasDeclaration& alias : thread.aliases) grammars.insert(alias.grammar.get());
  }
  for (const Grammar* grammar : grammars) {
    for (const Function* function : grammar->own()) {
      result.functions.push_back({.api = api_of(*function), .of_grammar = true});
    }
  }
  for (const Statement* call : first_calls(script)) {
    const Function& function = *call->function;
    const auto claim = [&](coverage::Api api) {
      result.calls.push_back({std::move(api), call->place.file->name, call->place.line});
    };
    claim(api_of(function));
    if (!function.signature) continue;
    claim({std::string(file_name(function.library)),
           function.symbol.empty() ? lower(function.name) : function.symbol});
  }
  return result;
}

}  // namespace assay::ddtt
