#include "cli/program_arguments.hpp"

#include <algorithm>

#include "cases/framework.hpp"
#include "formats/registry.hpp"
#include "settings/core_keys.hpp"
#include "suite/path_argument.hpp"
#include "suite/project.hpp"

namespace assay {
namespace {

// Empty if it names nothing.
std::string path_named(const std::string& word) try {
  return path_argument_of(word, project_root()).path;
} catch (const Error&) {
  return {};
}

bool names_framework_program(const std::string& word) {
  const std::string path = path_named(word);
  const Test file{.path = path, .settings = std::make_shared<Settings>()};
  return !path.empty() && is_bare_program(file) &&
         std::ranges::any_of(all_frameworks(),
                             [&](const Framework* each) { return holds_mark(path, each->marks); });
}

}  // namespace

void spell_out_case_flags(Texts& arguments) {
  const auto end = std::ranges::find(arguments, "--");
  for (auto word = arguments.begin(); word != end; ++word) {
    if (*word != "--batch") continue;
    const std::string next = word + 1 != arguments.end() ? word[1] : "--";
    const bool has_number = !(next.starts_with('-') && next.size() > 1 && !is_digit(next[1])) &&
                            (is_digit(next[0]) || path_named(next).empty());
    if (!has_number) *word += "=" + std::to_string(most_in_batch);
  }
  if (end == arguments.end()) return;
  auto first = end + 1;
  if (std::none_of(arguments.begin() + 1, end, names_framework_program))
    first = std::find_if(first, arguments.end(),
                         [](const std::string& word) { return path_named(word).empty(); });
  Texts flags;
  for (auto word = first; word != arguments.end(); ++word)
    flags.insert(flags.end(), {"--arg", *word});
  const auto place = end - arguments.begin();
  arguments.erase(first, arguments.end());
  arguments.insert(arguments.begin() + place, flags.begin(), flags.end());
}

}  // namespace assay
