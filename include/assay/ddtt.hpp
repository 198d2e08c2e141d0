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
#include <utility>

#include "ddtt.h"
#include "istring.hpp"

using LONG = long;
using ULONG = unsigned long;
using BOOL = int;

#ifndef TRUE
#define TRUE 1
#endif
#ifndef FALSE
#define FALSE 0
#endif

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
    return api().get(self(), keyword, nullptr) != nullptr || names_files(keyword) ? TRUE : FALSE;
  }
  // How many keywords are set.
  int nKey() const { return static_cast<int>(api().count(self())); }

  // A keyword that is not set reads as empty, or 0. But FILES then holds the pointer files().
  IString operator[](const IString& keyword) const {
    size_t size = 0;
    const char* value = api().get(self(), keyword, &size);
    if (value != nullptr) return {value, size};
    return names_files(keyword) ? IString(static_cast<const void*>(&files_)) : IString();
  }
  IString operator()(const IString& keyword) const { return (*this)[keyword]; }
  // A value that is no NUM is read as far as it is a number, so "12abc" is 12.
  long getInt(const IString& keyword) const { return static_cast<long>(getUnsigned(keyword)); }
  unsigned long getUnsigned(const IString& keyword) const {
    const unsigned long number = api().get_integer(self(), keyword);
    if (number != 0) return number;
    const IString text = (*this)[keyword];
    return is_fraction(text) ? 0 : text.asUnsigned();
  }
  double getDouble(const IString& keyword) const { return std::strtod((*this)[keyword], nullptr); }
  // In hexadecimal, unless it has only decimal digits, as one that was stored as a LONG does.
  void* getPtr(const IString& keyword) const {
    const IString text = (*this)[keyword];
    const bool is_decimal = text.indexOfAnyBut("+-.0123456789") == 0;
    const unsigned long address =
        is_decimal ? getUnsigned(keyword) : std::strtoul(text, nullptr, 16);
    return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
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
  static bool names_files(const IString& keyword) { return IString::upperCase(keyword) == "FILES"; }
  // Such as 1e-3, which is 0 and not 1.
  static bool is_fraction(const IString& text) {
    char* end = nullptr;
    const double real = std::strtod(text, &end);
    return *end == 0 && real > -1 && real < 1;
  }

  assay_ddtt_alias* self() { return &files_.out1.alias_; }
  const assay_ddtt_alias* self() const { return &files_.out1.alias_; }
  const assay_ddtt_api& api() const { return *self()->api; }

  FileInfo files_;
};

using KwdList = Kwd_List;  // the original manual has both spellings

static_assert(sizeof(Kwd_List) == sizeof(assay_ddtt_alias), "assay passes the one as the other");

#endif  // ASSAY_DDTT_HPP
