#include "formats/meson/pickle.hpp"

#include <fmt/format.h>

#include <bit>
#include <unordered_map>

#include <ranges>
#include "model/diagnostic.hpp"

namespace assay::meson {
namespace {

using PickleKind = PickleValue::Kind;

// A pickle is a program for this stack machine. Python's pickletools names and describes the codes.
class PickleMachine {
 public:
  PickleMachine(std::string_view bytes, std::deque<PickleValue>& values)
      : rest_(bytes), values_(values) {}

  const PickleValue* run() {
    for (auto code = take_number(1); code != '.'; code = take_number(1)) {
      if (!push_plain(code) && !make_collection(code) && !make_object(code) && !keep_house(code))
        throw Error(fmt::format("it has the unknown code {:#04x}", code));
    }
    return pop();
  }

 private:
  std::string_view take(std::uint64_t size) {
    if (size > rest_.size()) throw Error("it is cut short");
    const std::string_view bytes = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return bytes;
  }

  std::uint64_t take_number(std::uint64_t size) {
    const std::string_view bytes = take(size);
    std::uint64_t number = 0;
    for (const char byte : std::views::reverse(bytes))
      number = (number << 8U) | static_cast<unsigned char>(byte);
    return number;
  }

  bool push(PickleValue value) {
    stack_.push_back(&values_.emplace_back(std::move(value)));
    return true;
  }
  bool push_number(double number) { return push({.kind = PickleKind::number, .number = number}); }
  bool push_text(std::size_t width) {
    return push({.kind = PickleKind::text, .text = std::string(take(take_number(width)))});
  }

  PickleValue& last() const {
    if (stack_.empty()) throw Error("it is damaged");
    return *stack_.back();
  }

  PickleValue* pop() {
    PickleValue* value = &last();
    stack_.pop_back();
    return value;
  }

  std::vector<const PickleValue*> pop(std::size_t count) {
    if (count > stack_.size()) throw Error("it is damaged");
    std::vector<const PickleValue*> items(stack_.end() - static_cast<std::ptrdiff_t>(count),
                                          stack_.end());
    stack_.resize(stack_.size() - count);
    return items;
  }

  std::vector<const PickleValue*> pop_to_mark() {
    if (marks_.empty()) throw Error("it is damaged");
    const std::size_t mark = marks_.back();
    marks_.pop_back();
    return pop(stack_.size() - mark);
  }

  bool extend(const std::vector<const PickleValue*>& items) {
    last().items.insert(last().items.end(), items.begin(), items.end());
    return true;
  }

  bool push_plain(std::uint64_t code) {
    switch (code) {
      case 'N': return push({});
      case 0x88: return push_number(1);
      case 0x89: return push_number(0);
      case 'K': return push_number(static_cast<double>(take_number(1)));
      case 'M': return push_number(static_cast<double>(take_number(2)));
      case 'J': return push_number(static_cast<std::int32_t>(take_number(4)));
      case 0x8a: {  // of any length, and signed
        const std::string_view bytes = take(take_number(1));
        double number = bytes.empty() || (bytes.back() & 0x80) == 0 ? 0 : -1;
        for (const char byte : std::views::reverse(bytes))
          number = number * 256 + static_cast<unsigned char>(byte);
        return push_number(number);
      }
      case 'G': return push_number(std::bit_cast<double>(__builtin_bswap64(take_number(8))));
      case 0x8c:
      case 'C': return push_text(1);
      case 'X':
      case 'B': return push_text(4);
      case 0x8d:
      case 0x8e:
      case 0x96: return push_text(8);
      default: return false;
    }
  }

  bool make_collection(std::uint64_t code) {
    switch (code) {
      case ']':
      case ')':
      case 0x8f: return push({.kind = PickleKind::sequence});
      case '}': return push({.kind = PickleKind::mapping});
      case 't':
      case 0x91: return push({.kind = PickleKind::sequence, .items = pop_to_mark()});
      case 0x85:
      case 0x86:
      case 0x87: return push({.kind = PickleKind::sequence, .items = pop(code - 0x84)});
      case 'a': return extend(pop(1));
      case 's': return extend(pop(2));
      case 'e':
      case 'u':
      case 0x90: return extend(pop_to_mark());
      default: return false;
    }
  }

  bool make_object(std::uint64_t code) {
    switch (code) {
      case 'c':  // a module and a name, each on a line
        take(rest_.find('\n'));
        take(1);
        push({.kind = PickleKind::name, .text = std::string(take(rest_.find('\n')))});
        take(1);
        return true;
      case 0x93:
        return push({.kind = PickleKind::name, .text = pop(2)[1]->text.substr(0, longest_name)});
      case 0x92: pop(); [[fallthrough]];  // the keyword arguments
      case 'R':
      case 0x81: {
        const auto call = pop(2);
        PickleValue object{.kind = PickleKind::object,
                           .text = call[0]->text.substr(0, longest_name)};
        if (call[1]->items.size() <= most_arguments) object.items = call[1]->items;
        return push(std::move(object));
      }
      case 'b': {
        const PickleValue* state = pop();
        last().state = state;
        return true;
      }
      default: return false;
    }
  }

  bool keep_house(std::uint64_t code) {
    switch (code) {
      case 0x80: take(1); return true;  // the protocol
      case 0x95: take(8); return true;  // the size of a frame
      case '(': marks_.push_back(stack_.size()); return true;
      case '0': pop(); return true;
      case '1': pop_to_mark(); return true;
      case 0x94: memo_.emplace(memo_.size(), &last()); return true;
      case 'q':
      case 'r': memo_[take_number(code == 'q' ? 1 : 4)] = &last(); return true;
      case 'h':
      case 'j': {
        const auto known = memo_.find(take_number(code == 'h' ? 1 : 4));
        if (known == memo_.end()) throw Error("it is damaged");
        stack_.push_back(known->second);
        return true;
      }
      default: return false;
    }
  }

  // These keep a short file from being copied into much memory.
  static constexpr std::size_t longest_name = 200;
  static constexpr std::size_t most_arguments = 16;

  std::string_view rest_;
  std::deque<PickleValue>& values_;
  std::vector<PickleValue*> stack_;
  std::vector<std::size_t> marks_;
  std::unordered_map<std::uint64_t, PickleValue*> memo_;
};

}  // namespace

std::span<const PickleValue* const> PickleValue::members() const {
  return state != nullptr ? state->items : items;
}

const PickleValue& PickleValue::operator[](std::string_view key) const {
  static const PickleValue none;
  for (auto pairs = members(); pairs.size() > 1; pairs = pairs.subspan(2)) {
    if (pairs[0]->text == key) return *pairs[1];
  }
  return none;
}

bool PickleValue::is_true() const { return number != 0 || !text.empty() || !items.empty(); }

std::vector<std::string> PickleValue::texts() const {
  std::vector<std::string> all;
  for (const PickleValue* item : items) {
    if (item->kind != Kind::text) throw Error("a list holds something other than text");
    all.push_back(item->text);
  }
  return all;
}

Pickle::Pickle(std::string_view bytes) : top_(PickleMachine(bytes, values_).run()) {}

}  // namespace assay::meson
