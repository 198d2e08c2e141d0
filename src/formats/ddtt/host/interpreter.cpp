#include "formats/ddtt/host/interpreter.hpp"

#include <fmt/format.h>

#include <deque>

#include "formats/ddtt/host/builtins.hpp"
#include "formats/ddtt/host/checked_call.hpp"

namespace assay::ddtt {
namespace {

// X=$(X)$(X) in a loop would soon take all memory.
constexpr std::size_t longest_value = 16 * mebibyte;

// A statement, with what can be worked out before the run.
struct PreparedStatement {
  const Statement& statement;
  Alias* alias = nullptr;
  std::string head;                // how it starts, in logs and reports
  std::vector<const Name*> shown;  // the keywords whose values follow the head
  std::optional<CheckedCall> call;
};

std::vector<const Name*> inputs_of(const Statement& statement) {
  std::vector<const Name*> names;
  std::set<std::size_t> seen;
  const auto add = [&](const Name& name) {
    if (subject_of(name.text).empty() && seen.insert(name.id).second) names.push_back(&name);
  };
  for (const Declared& each : statement.function->required) add(each.name);
  for (const Assignment& each : statement.assignments) add(each.keyword);
  return names;
}

class Interpreter {
 public:
  Interpreter(const Thread& thread, const Callables& callables, const Request& request,
              ThreadReporter& reporter)
      : request_(request), reporter_(reporter) {
    for (const AliasDeclaration& each : thread.aliases)
      aliases_.emplace_back(each, aliases_.size(), reporter, request.writable);
    steps_.reserve(thread.statements.size());
    for (const Statement& statement : thread.statements) prepare(statement, callables);
  }

  void run() {
    run(0, steps_.size());
    if (!reporter_.stopped()) warn_of_idle_checks();
  }

 private:
  void prepare(const Statement& statement, const Callables& callables) {
    PreparedStatement& step = steps_.emplace_back(PreparedStatement{statement});
    if (statement.alias != no_alias) step.alias = &aliases_[statement.alias];
    step.head = reporter_.prefix_for(statement.place).append(directive_of(statement.kind));
    const Function* function = statement.function;
    if (function == nullptr) return;
    step.head += fmt::format("{} {}", aliases_[statement.alias].name(), function->name);
    step.shown = inputs_of(statement);
    if (function->builtin == Builtin::none)
      step.call.emplace(statement, callables.at(function), aliases_[statement.alias],
                        request_.tolerance);
  }

  void run(std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end && !reporter_.stopped(); i = steps_[i].statement.end) {
      try {
        run_step(i);
      } catch (const Error& error) {
        reporter_.fail(Cause::setup, {error.what()});
      }
    }
  }

  void run_step(std::size_t index) {
    PreparedStatement& step = steps_[index];
    const Statement& statement = step.statement;
    reporter_.begin(statement, step.head);
    switch (statement.kind) {
      case Statement::Kind::call: call(step); break;
      case Statement::Kind::log: reporter_.log(evaluate(statement.text, step)); break;
      case Statement::Kind::pause: pause_for(evaluate(statement.text, step)); break;
      case Statement::Kind::skip: reporter_.skip(evaluate(statement.text, step)); break;
      case Statement::Kind::unless:
        if (!is_given((*step.alias)[statement.text.front().name])) run(index + 1, statement.end);
        break;
      case Statement::Kind::loop:
        for (std::uint64_t left = turns_of(step); left != 0 && !reporter_.stopped(); --left) {
          run(index + 1, statement.end);
        }
        break;
      case Statement::Kind::condition:
        if (is_true((*step.alias)[statement.text.front().name])) run(index + 1, statement.end);
        break;
    }
  }

  // The result lasts until the next one.
  std::string_view evaluate(const Text& text, const PreparedStatement& step) {
    if (text.size() == 1 && text[0].kind == Piece::Kind::literal) return text[0].name.text;
    value_.clear();
    for (const Piece& piece : text) {
      if (piece.kind == Piece::Kind::missing_variable)
        throw Error(missing_variable(piece.name.text));
      value_ += piece.kind == Piece::Kind::literal ? piece.name.text
                                                   : step.alias->value_of(piece.name.text);
      if (value_.size() > longest_value)
        throw Error("a value is over the limit of " + size_text(longest_value));
    }
    return value_;
  }

  std::uint64_t turns_of(const PreparedStatement& step) {
    const std::string_view text = evaluate(step.statement.text, step);
    const auto count = count_in(text);
    if (!count) throw Error(shown_value(text) + " is not a number of turns");
    return *count;
  }

  static void require_type(const Keyword& keyword, Type type) {
    if (is_of_type(keyword.value, type)) return;
    throw Error(fmt::format("{} must be {}, but is {}", keyword.name, name_of(type),
                            shown_value(keyword.value)));
  }

  static bool is_true(const Keyword& keyword) {
    if (!keyword.is_set) return false;
    require_type(keyword, Type::num);
    return !same_value(keyword.value, "0", Type::num);
  }

  static bool is_given(const Keyword& keyword) {
    return keyword.is_set && !keyword.value.empty() && !same_value(keyword.value, "0", Type::num);
  }

  void call(PreparedStatement& step) {
    const Statement& statement = step.statement;
    const Function& function = *statement.function;
    Alias& alias = *step.alias;
    for (const Assignment& each : statement.assignments) {
      alias[each.keyword].set(evaluate(each.value, step), &statement.place);
    }
    if (function.builtin == Builtin::set) return;
    text_ = step.head;
    for (const Name* name : step.shown) describe_keyword(text_, name->text, alias[*name]);
    reporter_.begin(statement, text_);
    for (const Declared& each : function.required) {
      const Keyword& keyword = alias[each.name];
      if (!keyword.is_set)
        throw Error(fmt::format("{} needs {}, which is not set", function.name, each.name.text));
      require_type(keyword, each.type);
    }
    if (step.call) return step.call->run();
    run_builtin(function.builtin, alias, request_, statement.place);
  }

  // As when an EV_ keyword is given to a function that does not expect it.
  void warn_of_idle_checks() {
    for (const Alias& alias : aliases_) {
      for (const Keyword* keyword : alias.all_set()) {
        if (keyword->set_at == nullptr || keyword->heeded || keyword->subject->check != keyword)
          continue;
        reporter_.warn(*keyword->set_at,
                       fmt::format("{} was never checked: no later call expects {}", keyword->name,
                                   subject_of(keyword->name)));
      }
    }
  }

  const Request& request_;
  ThreadReporter& reporter_;
  std::deque<Alias> aliases_;
  std::vector<PreparedStatement> steps_;
  std::string text_;  // of the call that is under way
  std::string value_;
};

}  // namespace

void interpret(const Thread& thread, const Callables& callables, const Request& request,
               ThreadReporter& reporter, const std::function<void()>& ready) {
  Interpreter interpreter(thread, callables, request, reporter);
  ready();
  interpreter.run();
  reporter.finish();
}

}  // namespace assay::ddtt
