#include "formats/ddtt/host/checked_call.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

namespace assay::ddtt {
namespace {

std::optional<Type> type_wanted(std::string_view wanted, const Declared& declared) {
  return wanted.empty() ? declared.type : type_named(wanted);
}

}  // namespace

void describe_keyword(std::string& text, std::string_view name, const Keyword& keyword) {
  text += ' ';
  text += name;
  text += '=';
  if (keyword.is_set) return append_shown(text, keyword.value);
  text += "(unset)";
}

CheckedCall::CheckedCall(const Statement& statement, const Callable& callable, Alias& alias,
                         const Tolerance& tolerance)
    : statement_(statement),
      callable_(callable),
      alias_(alias),
      tolerance_(tolerance),
      reporter_(alias.reporter()) {
  for (const Declared& each : statement.function->expected) {
    expectations_.push_back({&each, &alias[each.name]});
  }
}

void CheckedCall::note(ExpectedValue& expectation) {
  expectation.keyword->fresh = false;
  const Keyword* check = expectation.check = expectation.keyword->check;
  if (check == nullptr) {
    if (std::exchange(expectation.warned_unchecked, true)) return;
    reporter_.warn(statement_.place, fmt::format("{0} is not checked; set EV_{0} or ET_{0}",
                                                 expectation.declared->name.text));
    return;
  }
  check->heeded = true;
  expectation.wanted = check->value;
  expectation.set_at = check->set_at;
  if (check->of_type && !type_wanted(check->value, *expectation.declared)) {
    throw Error(fmt::format("{}: {}", check->name, unknown_type(check->value)));
  }
}

// A forced unwind has no object, which UBSan takes for a null reference.
__attribute__((no_sanitize("null"))) bool CheckedCall::call() {
  std::string problem;
  try {
    const APIRET status = callable_(alias_);
    if (status == 0) return true;
    problem = fmt::format("returned {}", static_cast<long>(status));
  } catch (const Error&) {
    throw;  // assay's own, about an argument
  } catch (const abi::__forced_unwind&) {
    reporter_.fail_and_stop(Cause::exit_code, statement_.function->name + " ended its thread");
    throw;  // pthread_exit must have its way
  } catch (const std::exception& error) {
    problem = "threw an exception: " + clip(error.what(), 1000);
  } catch (...) {
    problem = "threw an exception";
  }
  reporter_.fail_and_stop(Cause::exit_code,
                          fmt::format("{} {}", statement_.function->name, problem));
  return false;
}

// Only a value that is written as a fraction, so that no tolerance lets a wrong status code pass.
bool CheckedCall::tolerates(const ExpectedValue& expectation) const {
  if (expectation.declared->type != Type::num || !contains(expectation.wanted, '.')) return false;
  const auto wanted = real_of<double>(expectation.wanted);
  const auto actual = real_of<double>(expectation.keyword->value);
  return wanted && actual && tolerance_.allows(*wanted, *actual);
}

bool CheckedCall::holds(const ExpectedValue& expectation) const {
  const Keyword& actual = *expectation.keyword;
  if (!actual.is_set) return false;
  return expectation.check->of_type
             ? is_of_type(actual.value, *type_wanted(expectation.wanted, *expectation.declared))
             : same_value(expectation.wanted, actual.value, expectation.declared->type) ||
                   tolerates(expectation);
}

std::string CheckedCall::explain(const ExpectedValue& expectation) const {
  const Keyword& actual = *expectation.keyword;
  const bool of_type = expectation.check->of_type;
  const std::string wanted =
      of_type
          ? fmt::format("any {}", name_of(*type_wanted(expectation.wanted, *expectation.declared)))
          : shown_value(expectation.wanted);
  std::string got = actual.is_set ? shown_value(actual.value) : "(unset)";
  const bool is_number = !of_type && expectation.declared->type == Type::num;
  if (const std::string alike = is_number ? in_base_of(expectation.wanted, got) : "";
      !alike.empty())
    got = fmt::format("{} ({})", alike, got);
  std::string text =
      fmt::format("{}: expected {}, actual {}", expectation.declared->name.text, wanted, got);
  if (!of_type && actual.is_set && wanted == shown_value(actual.value)) {
    const std::size_t offset =
        std::ranges::mismatch(actual.value, expectation.wanted).in1 - actual.value.begin();
    text += fmt::format("; from offset {}, expected {}, actual {}", offset,
                        shown_value(expectation.wanted.substr(offset)),
                        shown_value(actual.value.substr(offset)));
  }
  if (expectation.set_at == &statement_.place) return text;
  return fmt::format(
      "{} ({} was set {})", text, expectation.check->name,
      expectation.set_at != nullptr ? "at " + to_string(*expectation.set_at) : "by a stub");
}

void CheckedCall::run() {
  for (ExpectedValue& expectation : expectations_) note(expectation);
  if (!call()) return;
  std::vector<std::string> failures;
  for (ExpectedValue& expectation : expectations_) {
    if (expectation.check == nullptr) continue;
    const bool passed = holds(expectation);
    reporter_.count_check(passed);
    if (!passed) failures.push_back(explain(expectation));
    const Keyword& actual = *expectation.keyword;
    if (actual.is_set && !actual.fresh && !std::exchange(expectation.warned_stale, true)) {
      reporter_.warn(statement_.place,
                     fmt::format("{} did not write {}, so an older value was checked",
                                 statement_.function->name, expectation.declared->name.text));
    }
  }
  if (!failures.empty()) return reporter_.fail(Cause::check, std::move(failures));
  if (!reporter_.logs_passes()) return;
  outcome_ = "ok";
  for (const ExpectedValue& each : expectations_)
    describe_keyword(outcome_, each.declared->name.text, *each.keyword);
  reporter_.log_outcome(outcome_, true);
}

}  // namespace assay::ddtt
