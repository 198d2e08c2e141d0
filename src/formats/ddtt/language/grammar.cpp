#include "formats/ddtt/language/grammar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "model/text.hpp"

namespace assay::ddtt {
namespace {

constexpr std::string_view global_grammar = "GLOBAL.GRA";

bool lists(const std::vector<Declared>& list, const Name& name) {
  return std::ranges::any_of(list, [&](const Declared& each) { return each.name.id == name.id; });
}

std::vector<Function> builtins(Reader& reader) {
  const auto text = [&](std::string_view name) { return Declared{reader.name(name)}; };
  const auto number = [&](std::string_view name) { return Declared{reader.name(name), Type::num}; };
  return {{"SET", Builtin::set},
          {"LOG", Builtin::log, {text("$PROMPT")}},
          {"RESPONSE", Builtin::response, {text("$RESPONSE")}},
          {"DUMP", Builtin::dump, {text("$BUFFER")}},
          {"PAUSE", Builtin::pause, {number("$PAUSE")}},
          {"OUT", Builtin::out, {text("$KWD")}},
          {"CLEAR", Builtin::clear, {text("$BUFFER")}},
          {"COMPARE", Builtin::compare, {text("$BUFFER1"), text("$BUFFER2")}},
          {"ALLOC", Builtin::alloc, {text("$BUFFER"), number("$SIZE")}},
          {"FILL", Builtin::fill, {text("$BUFFER"), text("$TEXT")}}};
}

// What the prototype reads is required, listed or not. What is listed also goes into an output.
void reconcile(Function& function, const Place& place) {
  Signature& signature = *function.signature;
  std::set<std::size_t> written{signature.error_number.id};
  if (signature.result.written) written.insert(signature.result.name.id);
  for (Parameter& parameter : signature.parameters) {
    if (parameter.passing == Parameter::Passing::constant) continue;
    if (parameter.written) written.insert(parameter.name.id);
    if (lists(function.required, parameter.name)) {
      parameter.read = true;
    } else if (parameter.read) {
      function.required.push_back({parameter.name});
    }
  }
  for (const Declared& each : function.expected) {
    if (written.contains(each.name.id)) continue;
    throw error_at(place, fmt::format("{} is expected, but is not the result, an output or {}",
                                      each.name.text, signature.error_number.text));
  }
}

class GrammarParser {
 public:
  GrammarParser(Grammar& grammar, Reader& reader) : grammar_(grammar), reader_(reader) {}

  void add_file(const SourceFile& file, const Place& named_at) {
    // Two grammars may well import a third.
    if (!file || finished_.contains(file->path)) return;
    reader_.read(file, named_at, [this](std::span<const Word> phrase) { add_phrase(phrase); });
    finished_.insert(file->path);
  }

 private:
  void add_phrase(std::span<const Word> phrase) {
    const Word& first = phrase.front();
    if (!first.is_directive()) return define(phrase);
    if (!equal_nocase(first.text, "@IMPORT")) {
      throw error_at(first.place, "a grammar has no directive but @IMPORT");
    }
    const Word& name = arguments_of(phrase, 1, "@IMPORT FILE")[0];
    add_file(open_grammar(name, reader_), name.place);
    if (phrase.size() > 2) define(phrase.subspan(2));
  }

  void define(std::span<const Word> phrase) {
    const Word& name = phrase.front();
    if (!is_name(name.text) || name.text.starts_with('$')) {
      throw error_at(name.place,
                     "expected the name of a function; to continue one, end the line "
                     "right above with \\");
    }
    const auto [entry, is_new] = grammar_.functions.try_emplace(lower(name.text));
    Function& function = entry->second;
    if (!is_new) {
      throw error_at(name.place, fmt::format("{} is already defined, at {}", name.text,
                                             to_string(function.place)));
    }
    function = {.name = name.text, .place = name.place, .symbol_place = name.place};
    std::vector<Declared>* list = &function.required;
    Place call_place;
    for (const Word& word : phrase.subspan(1)) {
      if (equal_nocase(word.text, "$EXPECTED")) {
        list = &function.expected;
      } else if (equal_nocase(word.key(), "$DLL")) {
        function.library = setting(word, !function.library.empty());
        function.library_place = word.value_place();
      } else if (equal_nocase(word.key(), "$FUNC")) {
        function.symbol = setting(word, !function.symbol.empty());
        function.symbol_place = word.value_place();
      } else if (equal_nocase(word.key(), "$CALL")) {
        call_place = word.value_place();
        function.signature =
            parse_signature(setting(word, function.signature.has_value()), call_place, reader_);
      } else {
        declare(word, *list);
      }
    }
    if (function.library.empty()) throw error_at(name.place, name.text + " needs a $DLL=LIBRARY");
    if (function.signature) reconcile(function, call_place);
  }

  std::string setting(const Word& word, bool repeated) {
    if (repeated) throw error_at(word.place, fmt::format("{} is given twice", word.key()));
    return reader_.fixed(word.value(), word.place);
  }

  void declare(const Word& word, std::vector<Declared>& list) {
    if (!word.has_value() || !is_name(word.key())) {
      throw error_at(word.place, "expected KEYWORD=TYPE or $EXPECTED");
    }
    if (!subject_of(word.key()).empty()) {
      throw error_at(word.place, "names that start with EV_ or ET_ are for a script's checks");
    }
    const auto type = type_named(word.value());
    if (!type) throw error_at(word.value_place(), unknown_type(word.value()));
    const Name name = reader_.name(word.key());
    if (lists(list, name)) throw error_at(word.place, name.text + " is given twice");
    if (list.size() == 1000) throw error_at(word.place, "over the limit of 1000 keywords");
    list.push_back({name, *type});
  }

  Grammar& grammar_;
  Reader& reader_;
  std::set<std::string> finished_;
};

}  // namespace

std::vector<const Function*> Grammar::own() const {
  std::vector<const Function*> result;
  for (const auto& entry : functions) {
    if (entry.second.builtin == Builtin::none) result.push_back(&entry.second);
  }
  std::ranges::sort(result, {}, [](const Function* function) {
    return std::tie(function->place.file->name, function->place.offset);
  });
  return result;
}

Grammar parse_grammar(const SourceFile& file, const Place& named_at, Reader& reader) {
  Grammar grammar{.name = file ? file->name : std::string(global_grammar)};
  GrammarParser(grammar, reader).add_file(file, named_at);
  // The grammar's own functions win, so that a new built-in one breaks no grammar.
  for (Function& function : builtins(reader)) {
    grammar.functions.try_emplace(lower(function.name), std::move(function));
  }
  return grammar;
}

SourceFile open_grammar(const Word& name, Reader& reader) {
  return equal_nocase(name.text, global_grammar) ? nullptr : reader.open(name);
}

std::string_view subject_of(std::string_view keyword) {
  const bool checks = consume_nocase(keyword, "EV_") || consume_nocase(keyword, "ET_");
  return checks ? keyword : std::string_view{};
}

bool expects_type(std::string_view keyword) { return consume_nocase(keyword, "ET_"); }

}  // namespace assay::ddtt
