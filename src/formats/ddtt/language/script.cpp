#include "formats/ddtt/language/script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "formats/ddtt/language/blocks.hpp"
#include "model/text.hpp"
#include "sys/path.hpp"

namespace assay::ddtt {
namespace {

// A misspelt $BUFFER2 would leave the last one in force, and compare the wrong buffer.
void check_builtin_keyword(const Word& word, const Function& function) {
  if (function.builtin == Builtin::none || function.builtin == Builtin::set) return;
  std::vector<std::string_view> names;
  if (function.builtin == Builtin::response) names = {"$PROMPT", "$PAUSE"};
  for (const Declared& each : function.required) names.push_back(each.name.text);
  if (nearest(word.key(), names).distance == 0) return;
  const std::string guess = suggestion(word.key(), names);
  if (guess.empty() && !word.text.starts_with('$')) return;
  throw error_at(word.place, fmt::format("{} takes no {}{}", function.name, word.key(), guess));
}

class ScriptParser {
 public:
  explicit ScriptParser(Reader& reader) : reader_(reader) {}

  Script run(const SourceFile& file) && {
    default_log_ = std::string(stem_of(file->path)) + ".log";
    add_file(file, {});
    end_thread();
    return std::move(script_);
  }

 private:
  using Words = std::span<const Word>;
  using StatementKind = Statement::Kind;

  void add_file(const SourceFile& file, const Place& named_at) {
    reader_.read(file, named_at, [this](Words phrase) {
      const Words rest =
          phrase.front().is_directive() ? phrase.subspan(1 + directive(phrase)) : phrase;
      if (rest.size() != phrase.size() && rest.size() == 1) {
        throw error_at(rest[0].place, fmt::format("one word too many for {}; text with spaces "
                                                  "needs quotes",
                                                  phrase[0].text));
      }
      if (!rest.empty()) call(rest);
    });
  }

  // Each of these returns how many words it took after the directive's own.
  std::size_t directive(Words phrase) {
    struct DirectiveRow {
      std::string_view name;
      std::size_t (ScriptParser::*parse)(Words);
    };
    static constexpr auto entries =
        std::to_array<DirectiveRow>({{"@THREAD", &ScriptParser::new_thread},
                                     {"@NEWALIAS", &ScriptParser::new_alias},
                                     {"@IMPORT", &ScriptParser::import_file},
                                     {"@LOOP", &ScriptParser::loop},
                                     {"@ENDLOOP", &ScriptParser::end_loop},
                                     {"@LOG", &ScriptParser::log},
                                     {"@PAUSE", &ScriptParser::pause},
                                     {"@SKIP", &ScriptParser::skip},
                                     {"@IF", &ScriptParser::condition},
                                     {"@UNLESS", &ScriptParser::condition}});
    std::vector<std::string_view> names;
    for (const DirectiveRow& entry : entries) {
      if (equal_nocase(entry.name, phrase[0].text)) return (this->*entry.parse)(phrase);
      names.push_back(entry.name);
    }
    throw error_at(phrase[0].place, fmt::format("unknown directive {}{}", phrase[0].text,
                                                suggestion(phrase[0].text, names)));
  }

  std::size_t new_thread(Words phrase) {
    const Word& word = arguments_of(phrase, 1, "@THREAD LOGFILE")[0];
    end_thread();
    // Old scripts name folders such as C:\LOGS, and no script may write where it likes.
    std::string log = reader_.fixed(word.text, word.place);
    log.erase(0, log.find_last_of("/\\") + 1);
    if (log.empty() || log == "." || log == "..")
      throw error_at(word.place, "expected a file name");
    if (script_.threads.size() == most_threads) {
      throw error_at(phrase[0].place, fmt::format("over the limit of {} threads", most_threads));
    }
    script_.threads.push_back({.log = std::move(log)});
    return 1;
  }

  std::size_t new_alias(Words phrase) {
    const Words words = arguments_of(phrase, 2, "@NEWALIAS ALIAS GRAMMAR");
    blocks_.require_no_condition();
    const Word& name = words[0];
    if (!is_name(name.text) || is_digit(name.text.front())) {
      throw error_at(name.place, "an alias is made of letters, digits and _, with no digit first");
    }
    if (!aliases_.try_emplace(lower(name.text), thread().aliases.size()).second) {
      throw error_at(name.place, fmt::format("this thread already has an alias {}", name.text));
    }
    const SourceFile file = open_grammar(words[1], reader_);
    std::shared_ptr<const Grammar>& grammar = grammars_[file ? file->path : ""];
    if (!grammar) grammar = std::make_shared<Grammar>(parse_grammar(file, words[1].place, reader_));
    last_alias_ = thread().aliases.size();
    thread().aliases.push_back({name.text, grammar});
    return 2;
  }

  // A name that fits no file may lack its ".SCR".
  SourceFile open_import(const Word& name) try {
    return open_grammar(name, reader_);
  } catch (const Error& error) {
    if (!extension_of(name.text).empty()) throw;
    try {
      return reader_.open({name.text + ".SCR", name.place});
    } catch (const Error&) {
      throw Error(error.diagnostic());
    }
  }

  std::size_t import_file(Words phrase) {
    const Word& name = arguments_of(phrase, 1, "@IMPORT FILE")[0];
    if (const SourceFile file = open_import(name)) add_file(file, name.place);
    return 1;
  }

  std::size_t loop(Words phrase) {
    constexpr std::string_view usage = "@LOOP COUNT, or @LOOP ALIAS KEYWORD";
    const Word& first = arguments_of(phrase, 1, usage)[0];
    if (first.text.empty() || !(is_letter(first.text[0]) || contains("_[", first.text[0]))) {
      Text count = text_of(first);
      if (const auto known = literal_of(count); known && count_in(*known).value_or(0) == 0) {
        throw error_at(first.place, "a loop's count must be a whole number above 0");
      }
      blocks_.open({.kind = StatementKind::loop,
                    .place = phrase[0].place,
                    .alias = last_alias_,
                    .text = std::move(count)});
      return 1;
    }
    std::vector<std::string_view> names;
    std::size_t taken = 0;
    while (names.size() < 2) {
      const Word& word = arguments_of(phrase, ++taken, usage).back();
      for (const std::string_view name : split_words(word.text, "[],")) names.push_back(name);
    }
    if (names.size() > 2 || !is_name(names[1])) {
      throw error_at(phrase[taken].place, fmt::format("expected {}", usage));
    }
    if (phrase.size() > taken + 1 && phrase[taken + 1].text == "]") ++taken;
    blocks_.open({.kind = StatementKind::loop,
                  .place = phrase[0].place,
                  .alias = use_alias(names[0], first.place),
                  .text = {{Piece::Kind::keyword, reader_.name(names[1])}}});
    return taken;
  }

  std::size_t end_loop(Words phrase) {
    blocks_.end_loop(phrase[0].place);
    return 0;
  }

  std::size_t log(Words phrase) { return with_text(StatementKind::log, phrase, R"(@LOG "TEXT")"); }
  std::size_t skip(Words phrase) {
    return with_text(StatementKind::skip, phrase, R"(@SKIP "REASON")");
  }

  std::size_t with_text(StatementKind kind, Words phrase, std::string_view usage) {
    Text text = text_of(arguments_of(phrase, 1, usage)[0]);
    blocks_.add(
        {.kind = kind, .place = phrase[0].place, .alias = last_alias_, .text = std::move(text)});
    return 1;
  }

  std::size_t pause(Words phrase) {
    const Word& word = arguments_of(phrase, 1, "@PAUSE SECONDS")[0];
    Text seconds = text_of(word);
    if (const auto known = literal_of(seconds); known && !seconds_in(*known)) {
      throw error_at(word.place, "expected a number of seconds");
    }
    blocks_.add({.kind = StatementKind::pause,
                 .place = phrase[0].place,
                 .alias = last_alias_,
                 .text = std::move(seconds)});
    return 1;
  }

  std::size_t condition(Words phrase) {
    const Word& word = arguments_of(phrase, 1, phrase[0].text + " $COND=KEYWORD")[0];
    // A number is no keyword, and would read as one that is never set.
    if (!equal_nocase(word.key(), "$COND") || !is_name(word.value()) ||
        is_of_type(word.value(), Type::num)) {
      throw error_at(word.place, "expected $COND=KEYWORD");
    }
    blocks_.open({.kind = equal_nocase(phrase[0].text, "@IF") ? StatementKind::condition
                                                              : StatementKind::unless,
                  .place = phrase[0].place,
                  .alias = last_alias_,
                  .text = {{Piece::Kind::keyword, reader_.name(word.value())}}});
    return 1;
  }

  void call(Words words) {
    Statement statement{StatementKind::call, words[0].place,
                        use_alias(words[0].text, words[0].place)};
    const Grammar& grammar = *thread().aliases[statement.alias].grammar;
    const Word& name = arguments_of(words, 1, "a function after the alias")[0];
    const auto found = grammar.functions.find(lower(name.text));
    if (found == grammar.functions.end()) {
      std::vector<std::string_view> names;
      names.reserve(grammar.functions.size());
      for (const auto& entry : grammar.functions) names.push_back(entry.second.name);
      throw error_at(name.place, fmt::format(R"({} has no function "{}"{})", grammar.name,
                                             name.text, suggestion(name.text, names)));
    }
    statement.function = &found->second;
    for (const Word& word : words.subspan(2)) {
      statement.assignments.push_back(assignment_of(word, grammar));
      check_builtin_keyword(word, found->second);
    }
    blocks_.add(std::move(statement));
  }

  Assignment assignment_of(const Word& word, const Grammar& grammar) {
    const bool of_type = expects_type(word.key());
    if (!is_name(word.key()) || (!word.has_value() && !of_type)) {
      throw error_at(word.place, "expected KEYWORD=VALUE; a value with spaces needs quotes");
    }
    if (const std::string problem = unheeded_check(word.key(), grammar); !problem.empty()) {
      throw error_at(word.place, problem);
    }
    Text value = reader_.text(word.value(), word.value_place());
    const std::string type = of_type ? literal_of(value).value_or("") : "";
    if (!type.empty() && !type_named(type)) throw error_at(word.value_place(), unknown_type(type));
    return {reader_.name(word.key()), std::move(value)};
  }

  Text text_of(const Word& word) {
    Text text = reader_.text(word.text, word.place);
    if (last_alias_ == no_alias &&
        std::ranges::count(text, Piece::Kind::keyword, &Piece::kind) != 0) {
      throw error_at(word.place, "no alias comes before this, so there are no keywords");
    }
    return text;
  }

  std::size_t use_alias(std::string_view name, const Place& place) {
    const auto found = aliases_.find(lower(name));
    if (found == aliases_.end()) {
      std::vector<std::string_view> names;
      for (const AliasDeclaration& alias : thread().aliases) names.push_back(alias.name);
      const std::string guess = suggestion(name, names);
      throw error_at(
          place,
          fmt::format(R"(unknown alias "{}"{})", name,
                      guess.empty() ? "; each thread makes its own, with @NEWALIAS" : guess));
    }
    blocks_.note_alias(found->second);
    return last_alias_ = found->second;
  }

  // What comes before the first @THREAD is a thread too.
  Thread& thread() {
    if (script_.threads.empty()) script_.threads.push_back({.log = default_log_});
    return script_.threads.back();
  }

  void end_thread() {
    if (auto statements = blocks_.finish(); !statements.empty())
      thread().statements = std::move(statements);
    aliases_.clear();
    last_alias_ = no_alias;
  }

  Reader& reader_;
  Script script_;
  std::string default_log_;
  std::map<std::string, std::shared_ptr<const Grammar>> grammars_;  // by path
  // Of the current thread.
  std::map<std::string, std::size_t> aliases_;
  Blocks blocks_;
  std::size_t last_alias_ = no_alias;
};

}  // namespace

std::string_view directive_of(Statement::Kind kind) {
  constexpr std::array directives{"", "@LOG", "@PAUSE", "@SKIP", "@LOOP", "@IF", "@UNLESS"};
  return directives.at(static_cast<std::size_t>(kind));
}

Script parse_script(const SourceFile& file, Reader& reader) {
  return ScriptParser(reader).run(file);
}

std::vector<const Statement*> first_calls(const Script& script) {
  std::vector<const Statement*> calls;
  std::set<const Function*> seen;
  for (const Thread& thread : script.threads) {
    for (const Statement& statement : thread.statements) {
      const Function* function = statement.function;
      if (function != nullptr && function->builtin == Builtin::none &&
          seen.insert(function).second) {
        calls.push_back(&statement);
      }
    }
  }
  return calls;
}

std::string unheeded_check(std::string_view keyword, const Grammar& grammar) {
  const std::string_view subject = subject_of(keyword);
  if (subject.empty()) return {};
  std::vector<std::string_view> names;
  for (const auto& entry : grammar.functions) {
    for (const Declared& each : entry.second.expected) {
      if (equal_nocase(each.name.text, subject)) return {};
      names.push_back(each.name.text);
    }
  }
  return fmt::format("{} would never be checked: no function of {} expects {}{}", keyword,
                     grammar.name, subject, suggestion(subject, names));
}

}  // namespace assay::ddtt
