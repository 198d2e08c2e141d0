// One value of assay.toml, which knows its place and so can blame it.
#pragma once

#include <toml++/toml.h>

#include "model/diagnostic.hpp"
#include "model/text.hpp"

namespace assay {

struct TomlFile {
  std::string name;
  std::vector<std::string_view> lines;

  // Throws Error, with the place.
  toml::table parse(std::string_view text) const;

  Diagnostic place_of(const toml::source_region& region, std::string message = {}) const;
};

class TomlValue {
 public:
  TomlValue(const TomlFile& file, const toml::node& node, std::string_view key)
      : file_(&file), node_(&node), key_(key) {}

  const toml::node& node() const { return *node_; }
  std::string_view key() const { return key_; }
  Diagnostic place() const { return file_->place_of(node_->source()); }

  [[noreturn]] void fail(std::string message) const;
  // "KEY must be WANTED, not VALUE"
  [[noreturn]] void must_be(std::string_view wanted) const;

  // Runs `read`, and gives any Error from it this value's place.
  void blame_for(const std::function<void()>& read) const;

  // As TOML, on one line.
  std::string text() const;

  bool boolean() const;
  std::string string() const;

  // The items of an array. Any other value counts as an array of one.
  std::vector<TomlValue> items() const;

  // The values of a table, in the order of the file. If `known` has any keys, others are errors.
  std::vector<TomlValue> members(std::span<const std::string_view> known = {}) const;

 private:
  const TomlFile* file_;
  const toml::node* node_;
  std::string_view key_;
};

}  // namespace assay
