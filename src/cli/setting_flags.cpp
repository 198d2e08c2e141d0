#include "cli/setting_flags.hpp"

#include "cli/shared_flags.hpp"

namespace assay::cli {

void SettingFlags::declare(CLI::App& app, std::span<const AnyKey* const> keys) {
  for (const AnyKey* key : keys) {
    if (!key->flag().name.empty()) declare(app, *key);
  }
}

CLI::Option* SettingFlags::declare(CLI::App& app, const AnyKey& key) {
  const KeyFlag& flag = key.flag();
  const std::string name(flag.name);
  const std::string value_name(flag.value_name);
  const std::string help(flag.help);
  std::vector<std::string>& words = given_.emplace_back(KeyWords{&key}).words;
  using Pair = std::pair<std::string, std::string>;
  const auto take_pair = [&words](const Pair& two) { words = {two.first + "," + two.second}; };
  // A script may pass on a variable that is empty.
  const auto take_one = [&words](const std::string& word) {
    if (!word.empty()) words = {word};
  };
  switch (flag.takes) {
    case KeyFlag::Takes::nothing:
      return app.add_flag_callback(name, [&words] { words = {""}; }, help);
    case KeyFlag::Takes::pair:
      return app.add_option_function<Pair>(name, take_pair, help)
          ->type_name(value_name)
          ->delimiter(',');
    case KeyFlag::Takes::each: return add_repeatable(app, name, words, value_name, help);
    case KeyFlag::Takes::all: return app.add_option(name, words, help)->type_name(value_name);
    case KeyFlag::Takes::one: break;
  }
  return app.add_option_function<std::string>(name, take_one, help)
      ->type_name(value_name)
      ->take_last();
}

std::vector<std::string> SettingFlags::take_paths() {
  std::vector<std::string> paths;
  for (auto& [key, words] : given_) {
    if (key->flag().takes == KeyFlag::Takes::all)
      std::ranges::move(take_tests(words), std::back_inserter(paths));
  }
  return paths;
}

Layer SettingFlags::layer() const {
  Layer layer;
  for (const auto& [key, words] : given_) key->read_flag(words, layer);
  return layer;
}

}  // namespace assay::cli
