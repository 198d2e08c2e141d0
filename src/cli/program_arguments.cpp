#include "cli/program_arguments.hpp"

#include <algorithm>

#include "settings/core_keys.hpp"
#include "suite/path_argument.hpp"
#include "suite/project.hpp"

namespace assay {

bool names_path(const std::string& word) try {
  path_argument_of(word, project_root());
  return true;
} catch (const Error&) {
  return false;
}

namespace {

bool is_number_for_batch(const std::string& word) {
  const bool is_flag = word.starts_with('-') && word.find_first_of("0123456789") != 1;
  return !is_flag &&
         (word.find_first_not_of("0123456789") == std::string::npos || !names_path(word));
}

}  // namespace

void spell_out_case_flags(const CLI::App& command, Texts& arguments) {
  const auto end = std::ranges::find(arguments, "--");
  bool has_path = false;
  for (auto word = arguments.begin() + 1; word < end; ++word) {
    if (*word == "--batch" && (word + 1 == arguments.end() || !is_number_for_batch(word[1])))
      *word += "=" + std::to_string(most_in_batch);
    const CLI::Option* flag = word->starts_with('-') ? command.get_option_no_throw(*word) : nullptr;
    has_path = has_path || (end != arguments.end() && !word->starts_with('-') && names_path(*word));
    if (flag != nullptr && flag->get_items_expected_max() != 0 && word + 1 < end &&
        !word[1].starts_with('-'))
      ++word;
  }
  if (end == arguments.end()) return;
  const auto first = has_path ? end + 1 : std::find_if_not(end + 1, arguments.end(), names_path);
  Texts flags;
  for (auto word = first; word != arguments.end(); ++word)
    flags.insert(flags.end(), {"--arg", *word});
  const auto place = end - arguments.begin();
  arguments.erase(first == end + 1 ? end : first, arguments.end());
  arguments.insert(arguments.begin() + place, flags.begin(), flags.end());
}

}  // namespace assay
