// JSON with comments, in which each value knows its place and so can blame it.
#pragma once

#include <memory>
#include <vector>

#include "model/diagnostic.hpp"
#include "model/text.hpp"

namespace assay::board {

class JsonValue {
 public:
  // `file` is the name for messages. Throws Error at what is malformed.
  static JsonValue parse(std::string_view text, std::string file);
  static JsonValue read(const std::string& path);

  // That of the member, or of the member that holds this item.
  const std::string& key() const { return key_; }
  const std::string& text() const { return text_; }  // of a value that holds no others
  bool has(std::string_view key) const;

  Diagnostic place(std::string message = {}) const;
  [[noreturn]] void fail(std::string message) const { throw Error(place(std::move(message))); }

  // These throw if the value is of another type.
  bool boolean() const;
  double seconds() const;
  const std::string& string() const;
  const std::vector<JsonValue>& items() const;
  std::vector<std::string> strings() const;
  const std::vector<JsonValue>& members() const;

  void warn_of_unknown_key(std::span<const std::string_view> known, const Warn& warn) const;

 private:
  class Builder;
  struct Source {
    std::string file;
    std::string text;
  };
  enum class Kind { null, boolean, number, string, array, object };

  void require(Kind kind, std::string_view wanted) const;

  std::shared_ptr<const Source> source_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  Kind kind_ = Kind::null;
  std::string key_;
  std::string text_;
  std::vector<JsonValue> children_;
};

}  // namespace assay::board
