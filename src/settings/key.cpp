#include "settings/key.hpp"

#include <fmt/format.h>

#include "settings/toml_value.hpp"

namespace assay {
namespace {

template <typename Value>
concept Table = requires { typename Value::mapped_type; };

std::string member_name(const SettingValue& table) {
  return std::visit(
      []<typename Value>(const Value& members) -> std::string {
        if constexpr (Table<Value>) return members.begin()->first;
        return {};
      },
      table);
}

// A list grows, a table takes the other's members, and any other value is replaced.
void add_to(SettingValue& whole, SettingValue more) {
  std::visit(
      [&]<typename Value>(Value& added) {
        Value* own = std::get_if<Value>(&whole);
        if constexpr (Table<Value>) {
          if (own != nullptr) added.merge(*own);
        } else if constexpr (std::is_same_v<Value, Texts>) {
          if (own != nullptr) added.insert(added.begin(), own->begin(), own->end());
        }
      },
      more);
  whole = std::move(more);
}

std::string typed_again(const KeyFlag& flag, std::span<const std::string> words) {
  std::string text;
  for (const std::string& word : words) {
    if (text.empty() || flag.takes != KeyFlag::Takes::all) text += fmt::format(" {}", flag.name);
    if (flag.takes != KeyFlag::Takes::nothing) text += " " + shell_quote(word);
  }
  return text.substr(1);
}

}  // namespace

AnyKey::AnyKey(KeyTable& table, std::string_view name, KeyFlag flag, Scope scope, bool by_member)
    : name_(name), flag_(flag), scope_(scope), by_member_(by_member) {
  table.all.push_back(this);
}

const SettingValue* AnyKey::value_in(const Settings& settings) const {
  const auto found = settings.values.find(name_);
  return found != settings.values.end() ? &found->second : nullptr;
}

void AnyKey::throw_wrong_type() const {
  throw Error(fmt::format(R"(the stored setting "{}" is damaged)", name_));
}

Setting AnyKey::setting_for(SettingValue value, bool from_flag) const {
  std::string key(name_);
  if (by_member_) key += "." + member_name(value);
  return {.key = std::move(key), .set = [this, given = std::move(value), from_flag](Settings& to) {
            if (by_member_) return add_to(to.values[std::string(name_)], given);
            if (from_flag) return lay_flag(given, to);
            to.values.insert_or_assign(std::string(name_), given);
          }};
}

void AnyKey::read(const TomlValue& value, Scope scope, Layer& layer) const {
  if (scope_ > scope) {
    value.fail(fmt::format(R"("{}" belongs {})", name_,
                           scope_ == Scope::suite ? "to a whole [[suite]]" : "in assay.toml"));
  }
  for (const TomlValue& each : by_member_ ? value.members() : std::vector{value}) {
    each.blame_for([&] { layer.push_back(setting_for(value_from(each), false)); });
    layer.back().origin = {each.text(), fmt::format("{}:{}", each.place().file, each.place().line)};
  }
}

void AnyKey::read_flag(std::span<const std::string> words, Layer& layer) const {
  while (!words.empty()) {
    const std::span<const std::string> own = by_member_ ? words.first(1) : words;
    words = words.subspan(own.size());
    SettingValue value;
    for (const std::string& word : own) {
      try {
        add_to(value, value_from(word));
      } catch (const Error& error) {
        throw Error(fmt::format("{} {}: {}", flag_.name, word, error.what()));
      }
    }
    std::string shown = fmt::to_string(fmt::join(own, " "));
    if (by_member_) shown.erase(0, shown.find('=') + 1);
    if (const bool* on = std::get_if<bool>(&value)) shown = *on ? "true" : "false";
    Setting& setting = layer.emplace_back(setting_for(std::move(value), true));
    setting.flag_words = typed_again(flag_, own);
    setting.origin = {std::move(shown), setting.flag_words, true};
  }
}

}  // namespace assay
