// A setting is declared once, as a Key in a KeyTable. That row serves assay.toml, a test's
// comments, the flag and `list -v`. Workers and the store get every value that is set, whatever its
// key.
#pragma once

#include <span>

#include "model/test.hpp"
#include "settings/layer.hpp"

namespace assay {

class TomlValue;

// How much a place can set. Each can set all that the ones before it can.
enum class Scope { one_test, some_tests, suite };

struct KeyFlag {
  // What follows the flag. `each` may be repeated, and `all` takes every word up to a test's path.
  enum class Takes { one, nothing, pair, each, all };

  std::string_view name;  // empty if the key has no flag
  std::string_view value_name;
  std::string_view help;
  Takes takes = Takes::one;
};

class AnyKey;

// Derive from it, with a Key for each member.
struct KeyTable {
  KeyTable() = default;
  KeyTable(const KeyTable&) = delete;
  KeyTable& operator=(const KeyTable&) = delete;

  std::vector<const AnyKey*> all;
};

// A key, whatever its type.
class AnyKey {
 public:
  AnyKey(const AnyKey&) = delete;
  AnyKey& operator=(const AnyKey&) = delete;
  virtual ~AnyKey() = default;

  std::string_view name() const { return name_; }
  const KeyFlag& flag() const { return flag_; }
  virtual bool is_in_toml() const = 0;

  // These check the value, and add it to the layer. `words` are those that followed the flag.
  void read(const TomlValue& value, Scope scope, Layer& layer) const;
  void read_flag(std::span<const std::string> words, Layer& layer) const;

  bool is_set(const Settings& settings) const { return settings.values.contains(name_); }
  bool is_flagged(const Settings& settings) const {
    const auto origin = settings.origins.find(std::string(name_));
    return origin != settings.origins.end() && origin->second.beats_comments;
  }
  void unset(Settings& settings) const { settings.values.erase(std::string(name_)); }

 protected:
  AnyKey(KeyTable& table, std::string_view name, KeyFlag flag, Scope scope, bool by_member);

  // Null if it is not set.
  const SettingValue* value_in(const Settings& settings) const;
  [[noreturn]] void throw_wrong_type() const;

 private:
  virtual SettingValue value_from(const TomlValue& value) const = 0;
  virtual SettingValue value_from(const std::string& word) const = 0;
  virtual void lay_flag(const SettingValue& given, Settings& settings) const = 0;
  Setting setting_for(SettingValue value, bool from_flag) const;

  std::string_view name_;
  KeyFlag flag_;
  Scope scope_;
  bool by_member_;
};

template <typename Value>
struct KeyRow {
  std::string_view name;
  Value (*read)(const TomlValue&) = nullptr;  // null if only a flag or a format can set it
  Value fallback;
  Scope scope = Scope::one_test;
  // Each member of its table adds to the weaker settings. `read` and `parse` give one member.
  bool by_member = false;
  KeyFlag flag;
  // For one word. The lists that several words give are joined. An Error gives just the cause.
  Value (*parse)(const std::string& word) = nullptr;
  // If null, the flag's value replaces the weaker one.
  void (*combine)(const Value& flagged, Value& weaker) = nullptr;
};

template <typename Value>
class Key final : public AnyKey {
 public:
  Key(KeyTable& table, KeyRow<Value> row)
      : AnyKey(table, row.name, row.flag, row.scope, row.by_member), row_(std::move(row)) {}

  const Value& of(const Settings& settings) const {
    const SettingValue* value = value_in(settings);
    if (value == nullptr) return row_.fallback;
    if (!std::holds_alternative<Value>(*value)) throw_wrong_type();
    return std::get<Value>(*value);
  }
  const Value& of(const Test& test) const { return of(*test.settings); }
  // For a key whose default depends on the test.
  Value of(const Test& test, Value fallback) const {
    return is_set(*test.settings) ? of(test) : std::move(fallback);
  }

  void set(Settings& settings, Value value) const {
    settings.values.insert_or_assign(std::string(name()), std::move(value));
  }

  bool is_in_toml() const override { return row_.read != nullptr; }

 private:
  SettingValue value_from(const TomlValue& value) const override { return row_.read(value); }
  SettingValue value_from(const std::string& word) const override { return row_.parse(word); }

  void lay_flag(const SettingValue& given, Settings& settings) const override {
    Value value = row_.combine != nullptr ? of(settings) : std::get<Value>(given);
    if (row_.combine != nullptr) row_.combine(std::get<Value>(given), value);
    set(settings, std::move(value));
  }

  KeyRow<Value> row_;
};

}  // namespace assay
