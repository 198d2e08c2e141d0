// Reads what Python's pickle wrote, as plain data: no code that it names is run.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay::meson {

struct PickleValue {
  // A `sequence` is a list, a tuple or a set. A `name` is that of a class or a function.
  enum class Kind { none, number, text, sequence, mapping, name, object };

  Kind kind = Kind::none;
  double number = 0;  // also of True and False
  std::string text;   // for an object, the name of what makes it
  // For a mapping, keys and values in turn. For an object, the arguments that make it.
  std::vector<const PickleValue*> items;
  const PickleValue* state = nullptr;  // the mapping of an object's attributes

  // Of a mapping, or the attributes of an object: names and values in turn.
  std::span<const PickleValue* const> members() const;
  // None if there is no such member.
  const PickleValue& operator[](std::string_view key) const;
  bool is_true() const;                    // as Python has it
  std::vector<std::string> texts() const;  // throws Error unless all items are
};

class Pickle {
 public:
  // Throws Error if it is damaged, or uses more of the format than Meson does.
  explicit Pickle(std::string_view bytes);
  Pickle(const Pickle&) = delete;
  Pickle& operator=(const Pickle&) = delete;

  const PickleValue& top() const { return *top_; }

 private:
  std::deque<PickleValue> values_;
  const PickleValue* top_;
};

}  // namespace assay::meson
