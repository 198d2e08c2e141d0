#include "match/regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/core.h>
#include <pcre2.h>

#include <array>

#include "model/diagnostic.hpp"
#include "model/text.hpp"

namespace assay {
namespace {

constexpr std::uint32_t match_limit = 10'000'000;

// What one thread needs for matching.
struct MatchSpace {
  MatchSpace() {
    pcre2_set_match_limit(context, match_limit);
    pcre2_jit_stack_assign(context, nullptr, stack);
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
  pcre2_jit_stack* stack = pcre2_jit_stack_create(32 * kibibyte, 16 * mebibyte, nullptr);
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

}  // namespace

Regex::Regex(std::string_view pattern, Unit unit) : pattern_(pattern) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  const std::uint32_t options = unit == Unit::character ? PCRE2_UTF | PCRE2_MATCH_INVALID_UTF : 0;
  code_.reset(pcre2_compile(units_of(pattern), pattern.size(), options, &error, &offset, nullptr),
              pcre2_code_free);
  if (!code_) {
    throw Error(
        fmt::format("bad pattern '{}': {}, at offset {}", pattern, error_text(error), offset));
  }
  pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE);
}

int Regex::checked(int result) const {
  if (result >= PCRE2_ERROR_NOMATCH) return result;
  throw Error(fmt::format("cannot match the pattern '{}': {}", pattern_, error_text(result)));
}

bool Regex::found_in(std::string_view subject) const {
  const MatchSpace& space = match_space();
  return checked(pcre2_match(code_.get(), units_of(subject), subject.size(), 0, 0, space.data,
                             space.context)) >= 0;
}

std::string Regex::replace_all(std::string_view subject, std::string_view with) const {
  const MatchSpace& space = match_space();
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
  return result;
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
