#include "match/regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/format.h>
#include <pcre2.h>

#include <array>

#include "match/allowance.hpp"
#include "match/stray_bytes.hpp"
#include "model/diagnostic.hpp"
#include "model/text.hpp"

namespace assay {
namespace {

constexpr std::uint32_t match_limit = 10'000'000;
constexpr std::size_t largest_match_stack = 16 * mebibyte;

// What one thread needs for matching.
struct MatchSpace {
  MatchSpace() {
    pcre2_set_match_limit(context, match_limit);
    pcre2_jit_stack_assign(context, nullptr, stack);
    pcre2_set_callout(
        context,
        [](pcre2_callout_block* /*step*/, void* /*data*/) {
          return RegexAllowance::is_spent() ? PCRE2_ERROR_CALLOUT : 0;
        },
        nullptr);
  }
  MatchSpace(const MatchSpace&) = delete;
  MatchSpace& operator=(const MatchSpace&) = delete;
  ~MatchSpace() {
    pcre2_match_data_free(data);
    pcre2_match_context_free(context);
    pcre2_jit_stack_free(stack);
  }

  pcre2_match_data* data = pcre2_match_data_create(1, nullptr);
  pcre2_match_context* context = pcre2_match_context_create(nullptr);
  pcre2_jit_stack* stack = pcre2_jit_stack_create(32 * kibibyte, largest_match_stack, nullptr);
};

MatchSpace& match_space() {
  thread_local MatchSpace space;
  return space;
}

PCRE2_SPTR units_of(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

std::string error_text(int code) {
  std::array<PCRE2_UCHAR, 256> text{};
  pcre2_get_error_message(code, text.data(), text.size());
  return reinterpret_cast<const char*>(text.data());
}

// PCRE2_MATCH_INVALID_UTF would not do: nothing matches a stray byte under it, and the JIT of some
// releases takes \S, \W and \D not to match outside ASCII. \C could split a character.
constexpr std::uint32_t utf_options = PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C;

// The text as a pattern with this code must see it. `storage` stays empty if that is no change.
std::string_view readable_by(const pcre2_code* code, std::string_view text, std::string& storage) {
  std::uint32_t options = 0;
  pcre2_pattern_info(code, PCRE2_INFO_ALLOPTIONS, &options);
  return (options & PCRE2_UTF) != 0 ? wrap_stray_bytes(text, storage) : text;
}

// Respells what PCRE2 would read in another way than Python does.
std::string from_python(std::string_view pattern) {
  std::string result;
  bool in_class = false;
  while (!pattern.empty()) {
    if (consume(pattern, "\\Z")) {
      result += "\\z";
    } else if (consume(pattern, "\\v")) {
      result += "\\x0b";
    } else if (pattern.starts_with("\\u") || pattern.starts_with("\\U")) {
      const std::string_view digits = pattern.substr(2, pattern[1] == 'u' ? 4 : 8);
      result += fmt::format("\\x{{{}}}", digits);
      pattern.remove_prefix(2 + digits.size());
    } else if (in_class && consume(pattern, "[")) {
      result += "\\[";  // Python has no [:alpha:]
    } else if (consume(pattern, "[")) {
      in_class = true;
      result += consume(pattern, "^") ? "[^" : "[";
      if (consume(pattern, "]")) result += "\\]";
      if (!pattern.empty() && contains(":.=", pattern.front())) result += '\\';
    } else if (const std::size_t end = pattern.find_first_not_of("0123456789", 2);
               !in_class && pattern.starts_with("{,") && end != std::string_view::npos &&
               pattern[end] == '}') {
      result += "{0";
      pattern.remove_prefix(1);
    } else {
      const std::string_view piece = pattern.substr(0, pattern.front() == '\\' ? 2 : 1);
      in_class = in_class && piece != "]";
      result += piece;
      pattern.remove_prefix(piece.size());
    }
  }
  return result;
}

}  // namespace

Regex::Regex(std::string_view pattern, Unit unit)
    : Regex(pattern, pattern, unit == Unit::character ? utf_options | PCRE2_AUTO_CALLOUT : 0) {}

Regex Regex::of_python(std::string_view pattern) {
  return {pattern, from_python(pattern),
          utf_options | PCRE2_UCP | PCRE2_ANCHORED | PCRE2_ENDANCHORED};
}

Regex::Regex(std::string_view shown, std::string_view pattern, std::uint32_t options)
    : pattern_(shown) {
  std::string storage;
  if ((options & PCRE2_UTF) != 0) pattern = wrap_stray_bytes(pattern, storage);
  int error = 0;
  PCRE2_SIZE offset = 0;
  code_.reset(pcre2_compile(units_of(pattern), pattern.size(), options, &error, &offset, nullptr),
              pcre2_code_free);
  if (!code_) {
    throw Error(fmt::format("bad pattern '{}': {}, at offset {}", clip(shown, 200),
                            error_text(error), offset));
  }
  pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE);
}

int Regex::checked(int result) const {
  RegexAllowance::require_left();
  if (result >= PCRE2_ERROR_NOMATCH) return result;
  std::string reason = error_text(result);
  if (result == PCRE2_ERROR_MATCHLIMIT)
    reason = fmt::format("one line takes it over the limit of {} steps", match_limit);
  if (result == PCRE2_ERROR_JIT_STACKLIMIT)
    reason = "one line takes it over the limit of " + size_text(largest_match_stack) + " of stack";
  throw Error(fmt::format("cannot match the pattern '{}': {}", clip(pattern_, 200), reason));
}

bool Regex::found_in(std::string_view subject) const {
  const MatchSpace& space = match_space();
  std::string storage;
  subject = readable_by(code_.get(), subject, storage);
  return checked(pcre2_match(code_.get(), units_of(subject), subject.size(), 0, PCRE2_NO_UTF_CHECK,
                             space.data, space.context)) >= 0;
}

bool Regex::matches_all(std::string_view subject) const {
  // Verbs such as (*ACCEPT) can end a match in spite of the anchors.
  const PCRE2_SIZE* match = pcre2_get_ovector_pointer(match_space().data);
  std::string storage;
  return found_in(subject) && match[0] == 0 &&
         match[1] == readable_by(code_.get(), subject, storage).size();
}

std::string Regex::replace_all(std::string_view subject, std::string_view with) const {
  const MatchSpace& space = match_space();
  std::string wrapped_subject;
  std::string wrapped_with;
  subject = readable_by(code_.get(), subject, wrapped_subject);
  with = readable_by(code_.get(), with, wrapped_with);
  std::string result;
  PCRE2_SIZE length = subject.size() + with.size() + 1;
  int found = PCRE2_ERROR_NOMEMORY;
  // A first try that is too small tells the size.
  for (int tries = 0; tries < 2 && found == PCRE2_ERROR_NOMEMORY; ++tries) {
    result.resize(length);
    found = pcre2_substitute(
        code_.get(), units_of(subject), subject.size(), 0,
        PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_LITERAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH,
        space.data, space.context, units_of(with), with.size(),
        reinterpret_cast<PCRE2_UCHAR*>(result.data()), &length);
  }
  checked(found);
  result.resize(length);
  if (wrapped_subject.empty() && wrapped_with.empty()) return result;
  return unwrap_stray_bytes(result);
}

std::string regex_quote(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    if (contains(R"(\^$.|?*+()[]{})", c)) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

}  // namespace assay
