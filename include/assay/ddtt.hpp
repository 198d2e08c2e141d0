// All that a DDTT stub needs, in C++11 or later and with nothing to link:
//
//     APIRET _export Twice(Kwd_List& param) {
//       param.set("RESULT", 2 * param.getInt("X"));
//       return 0;
//     }
//
// Only the C interface of <assay/ddtt.h> passes between assay and a stub, so the two need not share
// a compiler or a standard library.
#ifndef ASSAY_DDTT_HPP
#define ASSAY_DDTT_HPP

#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#include "ddtt.h"

using LONG = long;
using ULONG = unsigned long;
using BOOL = int;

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
  friend std::ostream& operator<<(std::ostream& out, const IString& text) {
    return out << text.text_;
  }

 private:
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

// The bytes of a named buffer. They belong to the alias.
class Kwd_Buffer {
 public:
  Kwd_Buffer(unsigned char* data, size_t size) : data_(data), size_(size) {}

  unsigned char* data() const { return data_; }
  size_t size() const { return size_; }
  unsigned char* begin() const { return data_; }
  unsigned char* end() const { return data_ + size_; }
  unsigned char& operator[](size_t index) const { return data_[index]; }

 private:
  unsigned char* data_;
  size_t size_;
};

// The thread's log. All that one statement sends to it with << becomes one entry.
class Kwd_Log {
 public:
  class Entry {
   public:
    explicit Entry(assay_ddtt_alias* alias) : alias_(alias) {}
    Entry(Entry&& other) noexcept : alias_(other.alias_), text_(std::move(other.text_)) {
      other.alias_ = nullptr;
    }
    ~Entry() {
      const std::string text = text_.str();
      if (alias_ != nullptr) alias_->api->log(alias_, text.data(), text.size());
    }

    template <typename T>
    Entry&& operator<<(const T& value) {
      text_ << value;
      return std::move(*this);
    }
    Entry&& operator<<(std::ostream& (*manipulator)(std::ostream&)) {
      text_ << manipulator;
      return std::move(*this);
    }

   private:
    assay_ddtt_alias* alias_;
    std::ostringstream text_;
  };

  template <typename T>
  Entry operator<<(const T& value) {
    return Entry(&alias_) << value;
  }
  Entry operator<<(std::ostream& (*manipulator)(std::ostream&)) {
    return Entry(&alias_) << manipulator;
  }

 private:
  friend class Kwd_List;
  assay_ddtt_alias alias_;
};

struct FileInfo {
  Kwd_Log out1;
};

// The keywords and buffers of the alias that called the stub. Names ignore letter case.
class Kwd_List {
 public:
  Kwd_List(const Kwd_List&) = delete;
  Kwd_List& operator=(const Kwd_List&) = delete;

  void set(const IString& keyword, const IString& value) {
    api().set(self(), keyword, value, value.size());
  }
  void unset(const IString& keyword) { api().unset(self(), keyword); }
  BOOL isKeyword(const IString& keyword) const {
    return api().get(self(), keyword, nullptr) != nullptr ? 1 : 0;
  }
  // How many keywords are set.
  int nKey() const { return static_cast<int>(api().count(self())); }

  // A keyword that is not set reads as empty, or 0.
  IString operator[](const IString& keyword) const {
    size_t size = 0;
    const char* value = api().get(self(), keyword, &size);
    return value != nullptr ? IString(value, size) : IString();
  }
  IString operator()(const IString& keyword) const { return (*this)[keyword]; }
  long getInt(const IString& keyword) const { return static_cast<long>(getUnsigned(keyword)); }
  unsigned long getUnsigned(const IString& keyword) const {
    return api().get_integer(self(), keyword);
  }
  double getDouble(const IString& keyword) const { return std::strtod((*this)[keyword], nullptr); }
  void* getPtr(const IString& keyword) const {
    return reinterpret_cast<void*>(getUnsigned(keyword));  // NOLINT(performance-no-int-to-ptr)
  }

  BOOL isBuffer(const IString& name) {
    return api().buffer(self(), name, nullptr) != nullptr ? 1 : 0;
  }
  // Throws, and so fails the test, if there is no such buffer.
  Kwd_Buffer buffer(const IString& name) {
    size_t size = 0;
    unsigned char* data = api().buffer(self(), name, &size);
    if (data == nullptr) throw std::out_of_range("there is no buffer " + name.str());
    return {data, size};
  }
  // Makes or resizes it. Old bytes are kept, and new ones are 0.
  Kwd_Buffer buffer(const IString& name, size_t size) {
    unsigned char* data = api().resize_buffer(self(), name, size);
    if (data == nullptr) throw std::length_error("no room for the buffer " + name.str());
    return {data, size};
  }

  // Whether the user gave --allow-write for this path or URL.
  BOOL mayWrite(const IString& device) const { return api().may_write(self(), device); }

  IString alias() const { return api().name(self()); }
  FileInfo* files() { return &files_; }

 private:
  assay_ddtt_alias* self() { return &files_.out1.alias_; }
  const assay_ddtt_alias* self() const { return &files_.out1.alias_; }
  const assay_ddtt_api& api() const { return *self()->api; }

  FileInfo files_;
};

using KwdList = Kwd_List;  // the original manual has both spellings

static_assert(sizeof(Kwd_List) == sizeof(assay_ddtt_alias), "assay passes the one as the other");

#endif  // ASSAY_DDTT_HPP
