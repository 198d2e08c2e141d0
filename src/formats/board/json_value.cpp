#include "formats/board/json_value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::board {

// The library tells no positions, so this asks the stream how far it has been read.
class JsonValue::Builder final : public nlohmann::json::json_sax_t {
 public:
  explicit Builder(std::shared_ptr<const Source> source)
      : source_(std::move(source)), stream_(source_->text) {}

  JsonValue build() {
    open_.emplace_back();
    nlohmann::json::sax_parse(stream_, this, nlohmann::json::input_format_t::json, true, true);
    return std::move(open_.front().children_.front());
  }

  bool null() override { return add(Kind::null, "null", 4); }
  bool boolean(bool value) override {
    return add(Kind::boolean, value ? "true" : "false", value ? 4 : 5);
  }
  bool number_integer(number_integer_t value) override { return add_number(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override {
    return add_number(std::to_string(value));
  }
  bool number_float(number_float_t /*value*/, const string_t& text) override {
    return add_number(text);
  }
  bool binary(binary_t& /*value*/) override { return false; }

  bool string(string_t& value) override {
    const std::string& text = source_->text;
    std::size_t begin = offset() - 1;
    do {
      begin = text.rfind('"', begin - 1);
    } while (begin > 0 && text[begin - 1] == '\\');
    return add(Kind::string, value, offset() - begin);
  }

  bool key(string_t& value) override {
    key_ = value;
    return true;
  }

  bool start_object(std::size_t /*size*/) override { return start(Kind::object, "an object"); }
  bool start_array(std::size_t /*size*/) override { return start(Kind::array, "a list"); }
  bool end_object() override { return end(); }
  bool end_array() override { return end(); }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    // Its message starts with a name for the exception, and with the place.
    const std::string_view message = error.what();
    const std::size_t cause = message.find(" - ");
    const std::size_t at = std::min(position - 1, trim_right(source_->text).size());
    value_at(at, at + 1)
        .fail("malformed JSON: " +
              clip(message.substr(cause != std::string_view::npos ? cause + 3
                                                                  : message.find("] ") + 2),
                   200));
  }

 private:
  static constexpr std::size_t deepest = 100;

  std::size_t offset() { return stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in); }

  JsonValue value_at(std::size_t begin, std::size_t end) const {
    JsonValue value;
    value.source_ = source_;
    value.begin_ = begin;
    value.end_ = end;
    return value;
  }

  bool add(Kind kind, std::string text, std::size_t length, std::size_t read_past = 0) {
    const std::size_t end = offset() - read_past;
    JsonValue value = value_at(end - std::min(length, end), end);
    value.kind_ = kind;
    value.text_ = std::move(text);
    value.key_ = open_.back().kind_ == Kind::object ? key_ : open_.back().key_;
    open_.back().children_.push_back(std::move(value));
    return true;
  }

  // A number's end is known only from the character after it.
  bool add_number(const std::string& text) { return add(Kind::number, text, text.size(), 1); }

  bool start(Kind kind, std::string text) {
    add(kind, std::move(text), 1);
    JsonValue value = std::move(open_.back().children_.back());
    open_.back().children_.pop_back();
    if (open_.size() > deepest)
      value.fail(fmt::format("JSON is nested past the limit of {} levels", deepest));
    open_.push_back(std::move(value));
    return true;
  }

  bool end() {
    open_[open_.size() - 2].children_.push_back(std::move(open_.back()));
    open_.pop_back();
    return true;
  }

  std::shared_ptr<const Source> source_;
  std::istringstream stream_;
  std::vector<JsonValue> open_;  // the first only holds the document
  std::string key_;
};

JsonValue JsonValue::parse(std::string_view text, std::string file) {
  // The library would take a NUL for the end of the text.
  if (const std::size_t nul = text.find('\0'); nul != std::string_view::npos) {
    throw Error(std::move(file), std::ranges::count(text.substr(0, nul), '\n') + 1, "",
                "it has a NUL byte; save the file as UTF-8");
  }
  return Builder(std::make_shared<const Source>(
                     Source{std::move(file), std::string(without_bom(text))}))
      .build();
}

JsonValue JsonValue::read(const std::string& path) {
  return parse(read_file(path), shown_path(path));
}

bool JsonValue::has(std::string_view key) const {
  return kind_ == Kind::object && std::ranges::count(children_, key, &JsonValue::key_) != 0;
}

Diagnostic JsonValue::place(std::string message) const {
  const std::string_view text = source_->text;
  const std::string_view before = text.substr(0, begin_);
  const std::size_t start = before.rfind('\n') + 1;
  const std::string_view line = text.substr(start, text.find('\n', start) - start);
  return {.file = source_->file,
          .line = static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1,
          .column = characters_in(before.substr(start)) + 1,
          .length = characters_in(text.substr(begin_, end_ - begin_)),
          .source = clip(trim_right(line), 300),
          .message = std::move(message)};
}

void JsonValue::require(Kind kind, std::string_view wanted) const {
  if (kind_ == kind) return;
  fail(fmt::format("{} must be {}, not {}",
                   key_.empty() ? "the file" : fmt::format(R"("{}")", key_), wanted,
                   kind_ == Kind::string ? fmt::format(R"("{}")", clip(text_, 60)) : text_));
}

bool JsonValue::boolean() const {
  require(Kind::boolean, "true or false");
  return text_ == "true";
}

double JsonValue::seconds() const {
  require(Kind::number, "a number of seconds");
  if (text_.starts_with('-')) require(Kind::null, "a number of seconds");
  return std::strtod(text_.c_str(), nullptr);
}

const std::string& JsonValue::string() const {
  require(Kind::string, "a string");
  if (contains(text_, '\0')) require(Kind::null, "a string without a NUL character");
  return text_;
}

const std::vector<JsonValue>& JsonValue::items() const {
  require(Kind::array, "a list");
  return children_;
}

std::vector<std::string> JsonValue::strings() const {
  std::vector<std::string> texts;
  for (const JsonValue& item : items()) {
    item.require(Kind::string, "a list of strings");
    texts.push_back(item.string());
  }
  return texts;
}

const std::vector<JsonValue>& JsonValue::members() const {
  require(Kind::object, "an object");
  return children_;
}

void JsonValue::warn_of_unknown_key(std::span<const std::string_view> known,
                                    const Warn& warn) const {
  if (!warn) return;
  Diagnostic warning = place(fmt::format(R"(unknown key "{}"; the nearest known key is "{}")", key_,
                                         nearest(key_, known).word));
  warning.column = 0;
  warn(to_string(warning));
}

}  // namespace assay::board
