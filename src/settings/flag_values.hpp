// Reads the word that follows a key's flag. An Error says what is wrong with it.
#pragma once

#include "model/settings.hpp"

namespace assay {

inline constexpr std::uint64_t most_retries = 100;

// A number from 0 up. `wanted` describes one, for the Error.
double parse_amount(const std::string& word, std::string_view wanted);
double parse_timeout(const std::string& word);
Tolerance parse_tolerance(const std::string& word);
std::uint64_t parse_count(const std::string& word);  // from 1 up
std::uint64_t parse_retries(const std::string& word);

// Absolute. It must exist: a misspelt one would quietly test the installed program, or skip tests.
std::string parse_folder(const std::string& word);
std::string parse_program(const std::string& word);  // a path, or a name on PATH; as a template
std::string parse_search_folder(const std::string& word);  // the same, for PATH

std::string parse_path(const std::string& word);  // absolute, as a template
std::string parse_when(const std::string& word);  // "auto", "always" or "never"
// The words of a command that has quotes, but no other syntax of the shell's.
Texts plain_words_of(const std::string& command);
Texts parse_wrapper(const std::string& word);  // the same, and its program must exist

inline std::string parse_text(const std::string& word) { return word; }

// For a flag that takes no word.
inline bool switch_on(const std::string& /*word*/) { return true; }
inline bool switch_off(const std::string& /*word*/) { return false; }

template <auto Parse>
Texts as_list(const std::string& word) {
  return {Parse(word)};
}

}  // namespace assay
