#include "formats/inputs.hpp"

#include <algorithm>

#include "formats/launch.hpp"
#include "settings/core_keys.hpp"
#include "sys/path.hpp"

namespace assay {

std::vector<std::string> named_inputs(const Test& test) {
  const Settings& settings = *test.settings;
  const auto expanded = [&](std::string_view text) { return expand_text(text, test, {}); };
  const std::string cwd = core_keys.cwd.of(settings).empty()
                              ? std::string(folder_of(test.path))
                              : absolute_path(expanded(core_keys.cwd.of(settings)), settings.root);
  std::vector<std::string> texts = core_keys.command.of(settings).words;
  for (const auto& [name, text] : core_keys.env.of(settings)) texts.push_back(text.value_or(""));

  std::vector<std::string> paths;
  if (core_keys.command.of(settings).empty()) paths.push_back(test.path);
  if (!core_keys.input.of(settings).empty())
    paths.push_back(absolute_path(expanded(core_keys.input.of(settings)), settings.root));
  for (const std::string& text : texts) {
    // Split before the placeholders are filled in, since their values may hold spaces.
    for (const std::string_view word : split_words(text, " \t\n;&|<>()'\"`=")) {
      const std::string path = absolute_path(expanded(word), cwd);
      // A script may change its folder first.
      paths.push_back(!test.fileless && file_name(path) == file_name(test.path) ? test.path : path);
    }
  }
  return paths;
}

bool mentions(const Test& test, std::span<const std::string> arguments,
              std::initializer_list<std::string_view> words, Reach reach) {
  const auto holds_one = [&](std::string_view text) {
    return std::ranges::any_of(words, [&](std::string_view word) { return contains(text, word); });
  };
  if (std::ranges::any_of(arguments, holds_one)) return true;
  const auto file =
      test.entry || reach == Reach::arguments ? std::nullopt : Content::if_present(test.path);
  if (!file || (reach == Reach::scripts && contains(file->read(0, 512), '\0'))) return false;
  return holds_one(file->read(0, reach == Reach::scripts ? mebibyte : 64 * mebibyte));
}

}  // namespace assay
