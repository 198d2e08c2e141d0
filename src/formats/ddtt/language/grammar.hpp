// A grammar file: the functions that scripts may call, what each needs, and what it gives.
#pragma once

#include "formats/ddtt/language/signature.hpp"
#include "formats/ddtt/language/value.hpp"

namespace assay::ddtt {

struct Declared {
  Name name;
  Type type = Type::string;
};

enum class Builtin { none, set, log, response, dump, pause, out, clear, compare, alloc, fill };

struct Function {
  std::string name;
  Builtin builtin = Builtin::none;
  std::vector<Declared> required;
  std::vector<Declared> expected;

  std::string library;
  std::string symbol;                  // empty: the function's name
  std::optional<Signature> signature;  // without one, the symbol is a stub
  Place place;
  Place library_place;
  Place symbol_place;
};

struct Grammar {
  std::string name;
  std::map<std::string, Function> functions;  // by lower-case name, the built-in ones too

  // Those that its files define, in the order of their lines.
  std::vector<const Function*> own() const;
};

// `named_at` is the place that names the file, if any does. With no file, the result has the
// built-in functions alone. Throws Error.
Grammar parse_grammar(const SourceFile& file, const Place& named_at, Reader& reader);

// The grammar that `name` stands for; no file for GLOBAL.GRA, which is built in.
SourceFile open_grammar(const Word& name, Reader& reader);

// For EV_X and ET_X, the X; for any other keyword, nothing.
std::string_view subject_of(std::string_view keyword);
bool expects_type(std::string_view keyword);

}  // namespace assay::ddtt
