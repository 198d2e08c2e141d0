// The flags of settings. They are stronger than assay.toml and than a test's comments.
#pragma once

#include <CLI/CLI.hpp>
#include <deque>

#include "settings/key.hpp"

namespace assay::cli {

class SettingFlags {
 public:
  // For those of the keys that have a flag.
  void declare(CLI::App& app, std::span<const AnyKey* const> keys);
  void declare(CLI::App& app, const KeyTable& table) { declare(app, table.all); }
  CLI::Option* declare(CLI::App& app, const AnyKey& key);

  // Call these after parsing.
  // A flag such as --ports takes all the words after it. This gives back those that are tests.
  std::vector<std::string> take_paths();
  // Throws Error for a bad value.
  Layer layer() const;

 private:
  struct KeyWords {
    const AnyKey* key = nullptr;
    std::vector<std::string> words;
  };

  std::deque<KeyWords> given_;
};

}  // namespace assay::cli
