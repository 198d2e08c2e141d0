// The text type of DDTT stubs, which <assay/ddtt.hpp> includes. It has the common members of the
// IString of IBM's class library.
#ifndef ASSAY_ISTRING_HPP
#define ASSAY_ISTRING_HPP

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>

// A keyword's name or value: text that can be made from a number or a pointer too.
class IString {
  // NOLINTBEGIN(modernize-type-traits,readability-redundant-typename): stubs may be C++11
  template <typename T, typename Result>
  using IfNumber =
      typename std::enable_if<std::is_integral<T>::value || std::is_enum<T>::value, Result>::type;
  // Operators take exact types, or the built-in ones for char* would compete with them.
  template <typename A, typename B, typename Result>
  using IfEither =
      typename std::enable_if<std::is_same<A, IString>::value || std::is_same<B, IString>::value,
                              Result>::type;
  // NOLINTEND(modernize-type-traits,readability-redundant-typename)

 public:
  IString() = default;
  IString(std::string text) : text_(std::move(text)) {}
  IString(const char* text) : text_(text != nullptr ? text : "") {}
  IString(const unsigned char* text) : IString(reinterpret_cast<const char*>(text)) {}
  IString(const void* bytes, size_t size) : text_(static_cast<const char*>(bytes), size) {}
  IString(char letter) : text_(1, letter) {}
  template <typename Integer, IfNumber<Integer, int> = 0>
  IString(Integer number) : text_(std::to_string(+number)) {}
  IString(float number) : text_(shortest(number)) {}
  IString(double number) : text_(shortest(number)) {}
  // In hexadecimal, for Kwd_List::getPtr.
  explicit IString(const void* pointer) {
    char digits[24];
    std::snprintf(digits, sizeof digits, "0x%zx", reinterpret_cast<size_t>(pointer));
    text_ = digits;
  }

  operator char*() const { return const_cast<char*>(text_.c_str()); }
  const char* c_str() const { return text_.c_str(); }
  const std::string& str() const { return text_; }
  size_t length() const { return text_.size(); }
  size_t size() const { return text_.size(); }

  // The number that the text starts with, as sscanf reads it; else 0.
  long asInt() const { return std::strtol(c_str(), nullptr, base()); }
  unsigned long asUnsigned() const { return std::strtoul(c_str(), nullptr, base()); }
  double asDouble() const { return std::strtod(c_str(), nullptr); }

  // As in IBM's class, positions count from 1, and 0 means that there is none.
  size_t indexOf(const IString& part, size_t start = 1) const {
    return part.text_.empty() ? 0 : text_.find(part.text_, offset(start)) + 1;
  }
  size_t lastIndexOf(const IString& part, size_t start = std::string::npos) const {
    return part.text_.empty() ? 0 : text_.rfind(part.text_, offset(start)) + 1;
  }
  size_t indexOfAnyOf(const IString& letters, size_t start = 1) const {
    return text_.find_first_of(letters.text_, offset(start)) + 1;
  }
  size_t indexOfAnyBut(const IString& letters, size_t start = 1) const {
    return text_.find_first_not_of(letters.text_, offset(start)) + 1;
  }
  bool includes(const IString& part) const { return indexOf(part) != 0; }
  size_t occurrencesOf(const IString& part, size_t start = 1) const {
    size_t count = 0;
    for (; (start = indexOf(part, start)) != 0; start += part.size()) ++count;
    return count;
  }

  IString subString(size_t start) const { return text_.substr(offset(start)); }
  IString subString(size_t start, size_t count, char pad = ' ') const {
    return subString(start).leftJustify(count, pad);
  }
  size_t numWords() const {
    size_t count = 0;
    while (word(count + 1).size() != 0) ++count;
    return count;
  }
  IString word(size_t number) const {
    std::istringstream words(text_);
    std::string one;
    for (; number != 0; --number) {
      if (!(words >> one)) return {};
    }
    return one;
  }

  bool isDigits() const { return has_only(std::isdigit); }
  bool isHexDigits() const { return has_only(std::isxdigit); }
  bool isAlphabetic() const { return has_only(std::isalpha); }
  bool isAlphanumeric() const { return has_only(std::isalnum); }
  bool isWhiteSpace() const { return has_only(std::isspace); }
  bool isUpperCase() const { return has_only(std::isupper); }
  bool isLowerCase() const { return has_only(std::islower); }

  // These change the text itself. The static forms change a copy.
  IString& upperCase() { return map(std::toupper); }
  IString& lowerCase() { return map(std::tolower); }
  static IString upperCase(IString text) { return text.upperCase(); }
  static IString lowerCase(IString text) { return text.lowerCase(); }
  IString& stripLeading(const IString& letters = " \t\n\v\f\r") {
    text_.erase(0, text_.find_first_not_of(letters.text_));
    return *this;
  }
  IString& stripTrailing(const IString& letters = " \t\n\v\f\r") {
    text_.erase(text_.find_last_not_of(letters.text_) + 1);
    return *this;
  }
  IString& strip(const IString& letters = " \t\n\v\f\r") {
    return stripTrailing(letters).stripLeading(letters);
  }
  IString& stripBlanks() { return strip(); }
  IString& reverse() { return *this = std::string(text_.rbegin(), text_.rend()); }
  IString& copy(size_t times) {
    std::string all;
    for (; times != 0; --times) all += text_;
    return *this = all;
  }
  IString& remove(size_t start, size_t count = std::string::npos) {
    text_.erase(offset(start), count);
    return *this;
  }
  // After the first `count` characters.
  IString& insert(const IString& part, size_t count = 0, char pad = ' ') {
    if (count > size()) text_.resize(count, pad);
    text_.insert(count, part.text_);
    return *this;
  }
  IString& change(const IString& part, const IString& with, size_t start = 1,
                  size_t most = std::string::npos) {
    std::string changed = text_.substr(0, offset(start));
    for (size_t at = 0; most != 0 && (at = indexOf(part, start)) != 0; --most) {
      changed += text_.substr(offset(start), at - 1 - offset(start)) + with.text_;
      start = at + part.size();
    }
    return *this = changed + text_.substr(offset(start));
  }
  IString& leftJustify(size_t width, char pad = ' ') {
    text_.resize(width, pad);
    return *this;
  }
  IString& rightJustify(size_t width, char pad = ' ') {
    return reverse().leftJustify(width, pad).reverse();
  }
  // From decimal to hexadecimal and back, and from bytes to their hexadecimal digits.
  IString& d2x() { return isDigits() && size() != 0 ? *this = hex(asUnsigned(), 1) : *this; }
  IString& x2d() {
    return isHexDigits() && size() != 0 ? *this = std::strtoul(c_str(), nullptr, 16) : *this;
  }
  IString& c2x() {
    std::string digits;
    for (const char letter : text_) digits += hex(static_cast<unsigned char>(letter), 2);
    return *this = digits;
  }

  IString& operator+=(const IString& more) {
    text_ += more.text_;
    return *this;
  }
  template <typename A, typename B>
  friend IfEither<A, B, IString> operator+(const A& a, const B& b) {
    return IString(a) += IString(b);
  }
  template <typename A, typename B>
  friend IfEither<A, B, bool> operator==(const A& a, const B& b) {
    return IString(a).str() == IString(b).str();
  }
  template <typename A, typename B>
  friend IfEither<A, B, bool> operator!=(const A& a, const B& b) {
    return !(a == b);
  }
  template <typename A, typename B>
  friend IfEither<A, B, bool> operator<(const A& a, const B& b) {
    return IString(a).str() < IString(b).str();
  }
  template <typename A, typename B>
  friend IfEither<A, B, bool> operator>(const A& a, const B& b) {
    return b < a;
  }
  template <typename A, typename B>
  friend IfEither<A, B, bool> operator<=(const A& a, const B& b) {
    return !(b < a);
  }
  template <typename A, typename B>
  friend IfEither<A, B, bool> operator>=(const A& a, const B& b) {
    return !(a < b);
  }
  friend std::ostream& operator<<(std::ostream& out, const IString& text) {
    return out << text.text_;
  }

 private:
  int base() const {
    const size_t first = text_.find_first_not_of(" \t+-");
    const bool is_hex = first != std::string::npos && text_[first] == '0' &&
                        std::tolower(static_cast<unsigned char>(text_[first + 1])) == 'x';
    return is_hex ? 16 : 10;
  }
  size_t offset(size_t position) const {
    return position > size() ? size() : position - (position != 0 ? 1 : 0);
  }
  bool has_only(int (*is_wanted)(int)) const {
    // NOLINTNEXTLINE(modernize-use-ranges): stubs may be C++11
    return std::all_of(text_.begin(), text_.end(),
                       [&](unsigned char letter) { return is_wanted(letter) != 0; });
  }
  IString& map(int (*convert)(int)) {
    for (char& letter : text_)
      letter = static_cast<char>(convert(static_cast<unsigned char>(letter)));
    return *this;
  }
  static std::string hex(unsigned long number, int width) {
    char digits[24];
    std::snprintf(digits, sizeof digits, "%0*lX", width, number);
    return digits;
  }

  // The fewest digits that read back as the same number, so that 0.1 meets EV_X=0.1.
  template <typename Real>
  static std::string shortest(Real number) {
    char text[32];
    for (int digits = 6; digits <= 17; ++digits) {
      std::snprintf(text, sizeof text, "%.*g", digits, static_cast<double>(number));
      if (static_cast<Real>(std::strtod(text, nullptr)) == number) break;
    }
    return text;
  }

  std::string text_;
};

#endif  // ASSAY_ISTRING_HPP
