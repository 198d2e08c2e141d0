// A script file: threads of statements, with every alias and function resolved.
#pragma once

#include "formats/ddtt/language/grammar.hpp"

namespace assay::ddtt {

inline constexpr std::size_t most_threads = 1024;
inline constexpr std::size_t no_alias = SIZE_MAX;

struct Assignment {
  Name keyword;
  Text value;
};

struct Statement {
  enum class Kind { call, log, pause, skip, loop, condition, unless };
  Kind kind = Kind::call;
  Place place;
  std::size_t alias = no_alias;  // whose keywords it uses, among those of its thread
  std::size_t end = 0;           // the next statement, past those that this one repeats or guards

  const Function* function = nullptr;
  std::vector<Assignment> assignments;
  Text text;  // the message, the seconds, the count, or the one keyword of a condition
};

// "@LOOP"; empty for a call.
std::string_view directive_of(Statement::Kind kind);

struct AliasDeclaration {
  std::string name;
  std::shared_ptr<const Grammar> grammar;
};

struct Thread {
  std::string log;  // a file name, without folders
  std::vector<AliasDeclaration> aliases;
  std::vector<Statement> statements;
};

struct Script {
  std::vector<Thread> threads;
};

// Throws Error.
Script parse_script(const SourceFile& file, Reader& reader);

// The first call of each function that a grammar file defines.
std::vector<const Statement*> first_calls(const Script& script);

// Why setting the keyword would look like a check and be none; empty if it would not.
std::string unheeded_check(std::string_view keyword, const Grammar& grammar);

}  // namespace assay::ddtt
