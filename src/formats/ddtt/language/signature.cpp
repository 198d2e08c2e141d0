#include "formats/ddtt/language/signature.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/types.h>

#include <algorithm>
#include <array>
#include <bit>

#include "formats/ddtt/language/value.hpp"
#include "model/text.hpp"

namespace assay::ddtt {
namespace {

static_assert(std::endian::native == std::endian::little, "a narrow value starts a wide one");

using Kind = CType::Kind;
using Passing = Parameter::Passing;

constexpr CType pointer_type{Kind::pointer, sizeof(void*)};
constexpr CType string_type{Kind::string, sizeof(char*)};

struct NamedType {
  std::string_view name;
  CType type;
};

template <typename T>
constexpr CType integer_type{std::is_signed_v<T> ? Kind::signed_integer : Kind::unsigned_integer,
                             sizeof(T)};

constexpr auto c_types = std::to_array<NamedType>({
    {"void", {}},
    {"bool", {Kind::boolean, sizeof(bool)}},
    {"float", {Kind::real, sizeof(float)}},
    {"double", {Kind::real, sizeof(double)}},
    {"char", integer_type<char>},
    {"short", integer_type<short>},
    {"int", integer_type<int>},
    {"long", integer_type<long>},
    {"long long", integer_type<long long>},
    {"int8_t", integer_type<std::int8_t>},
    {"int16_t", integer_type<std::int16_t>},
    {"int32_t", integer_type<std::int32_t>},
    {"int64_t", integer_type<std::int64_t>},
    {"uint8_t", integer_type<std::uint8_t>},
    {"uint16_t", integer_type<std::uint16_t>},
    {"uint32_t", integer_type<std::uint32_t>},
    {"uint64_t", integer_type<std::uint64_t>},
    {"size_t", integer_type<std::size_t>},
    {"ssize_t", integer_type<ssize_t>},
    {"ptrdiff_t", integer_type<std::ptrdiff_t>},
    {"intptr_t", integer_type<std::intptr_t>},
    {"uintptr_t", integer_type<std::uintptr_t>},
    {"off_t", integer_type<off_t>},
    {"mode_t", integer_type<mode_t>},
    {"pid_t", integer_type<pid_t>},
    {"time_t", integer_type<time_t>},
});

std::optional<CType> c_type_of(std::vector<std::string> words) {
  const bool is_unsigned = std::erase(words, "unsigned") != 0;
  const bool is_signed = std::erase(words, "signed") != 0;
  if (words.size() > 1 && words.back() == "int") words.pop_back();
  if (words.empty() && (is_signed || is_unsigned)) words.emplace_back("int");
  const std::string name = fmt::to_string(fmt::join(words, " "));
  const auto* found = std::ranges::find(c_types, name, &NamedType::name);
  if (found == c_types.end()) return std::nullopt;
  CType type = found->type;
  if (!is_signed && !is_unsigned) return type;
  if (type.kind != Kind::signed_integer && type.kind != Kind::unsigned_integer) return std::nullopt;
  type.kind = is_unsigned ? Kind::unsigned_integer : Kind::signed_integer;
  return type;
}

// TYPE [*...] NAME [[ROOM]]
struct Declaration {
  std::vector<std::string> words;  // of the type, in lower case
  std::size_t stars = 0;
  bool is_const = false;
  std::string_view name;
  std::optional<std::string_view> room;

  bool is_of(std::string_view word) const { return std::ranges::count(words, word) != 0; }
};

Declaration declaration_of(std::string_view text) {
  Declaration result;
  if (const std::size_t open = text.find('[');
      open != std::string_view::npos && text.ends_with(']')) {
    result.room = trim(text.substr(open + 1, text.size() - open - 2));
    text = trim(text.substr(0, open));
  }
  const std::size_t last = text.find_last_of("* \t") + 1;
  result.name = text.substr(last);
  text = text.substr(0, last);
  result.stars = std::ranges::count(text, '*');
  for (const std::string_view word : split_words(text, "* \t")) result.words.push_back(lower(word));
  result.is_const = std::erase(result.words, "const") != 0;
  return result;
}

class SignatureParser {
 public:
  SignatureParser(const Place& place, Reader& reader) : place_(place), reader_(reader) {}

  Signature run(std::string_view text) {
    const std::size_t open = text.find('(');
    if (open == std::string_view::npos || !text.ends_with(')')) {
      fail(text, "expected a prototype such as int RESULT(int X, char* NAME)");
    }
    Signature signature{.result = result_of(trim(text.substr(0, open))),
                        .error_number = reader_.name("ERRNO")};
    const std::string_view list = trim(text.substr(open + 1, text.size() - open - 2));
    if (equal_nocase(list, "void")) return signature;
    for (const std::string_view each : split_words(list, ",")) {
      if (trim(each) == "..." && !signature.fixed && !signature.parameters.empty()) {
        signature.fixed = signature.parameters.size();
        continue;
      }
      signature.parameters.push_back(parameter_of(trim(each), signature.fixed.has_value()));
      if (signature.parameters.size() > Signature::most_parameters) {
        fail(each, fmt::format("over the limit of {} parameters", Signature::most_parameters));
      }
    }
    return signature;
  }

 private:
  [[noreturn]] void fail(std::string_view part, std::string_view problem) const {
    throw error_at(place_, fmt::format(R"($CALL, at "{}": {})", clip(part, 80), problem));
  }

  Name keyword_of(const Declaration& declared, std::string_view text) {
    if (declared.words.empty() || !is_name(declared.name) || is_digit(declared.name.front()) ||
        (declared.name == lower(declared.name) && c_type_of({std::string(declared.name)}))) {
      fail(text, "expected a type and a keyword");
    }
    return reader_.name(declared.name);
  }

  // Of a value with that many stars. Only a pointer may be to a type that assay does not know.
  CType type_of(const Declaration& declared, std::size_t stars, std::string_view text) const {
    if (stars != 0) return stars == 1 && declared.is_of("char") ? string_type : pointer_type;
    const auto type = c_type_of(declared.words);
    if (!type) fail(text, "unknown C type; write what it stands for, such as int or uint32_t");
    if (type->kind == Kind::none) fail(text, "void has no value");
    return *type;
  }

  Parameter result_of(std::string_view text) {
    if (equal_nocase(text, "void")) return {};
    const Declaration declared = declaration_of(text);
    if (declared.room) fail(text, "a function cannot return an array");
    if (declared.stars == 0 && declared.words == std::vector<std::string>{"void"}) return {};
    const Name name = keyword_of(declared, text);
    return {.type = type_of(declared, declared.stars, text), .name = name, .written = true};
  }

  Parameter constant_of(const Declaration& declared, std::string_view text) const {
    Parameter constant{.type = declared.stars != 0 ? pointer_type : type_of(declared, 0, text),
                       .passing = Passing::constant,
                       .name = {std::string(is_null(declared.name) ? "0" : declared.name)}};
    if (!to_c(constant.name.text, constant.type))
      fail(text, "this is not " + describe(constant.type));
    return constant;
  }

  Parameter array_of(const Declaration& declared, std::string_view text) {
    const Name name = keyword_of(declared, text);
    if (declared.room->empty()) return {pointer_type, Passing::buffer, name, 0, true};
    const auto room = count_in(*declared.room);
    if (!declared.is_of("char") || declared.stars != 0 || !room || *room == 0 || *room > mebibyte) {
      fail(text, "expected char NAME[SIZE] for a string of up to 1 MiB, or NAME[] for a buffer");
    }
    return {string_type, Passing::text, name, *room, false, true};
  }

  Parameter parameter_of(std::string_view text, bool variadic) {
    const Declaration declared = declaration_of(text);
    if (declared.room) return array_of(declared, text);
    const auto base = c_type_of(declared.words);
    const bool to_number = declared.stars == 1 && base && base->kind != Kind::none;
    Parameter parameter;
    if (is_null(declared.name) || is_of_type(declared.name, Type::num)) {
      parameter = constant_of(declared, text);
    } else if (declared.stars > 1 || (to_number && !declared.is_of("char"))) {
      return {.type = type_of(declared, declared.stars - 1, text),
              .passing = Passing::address,
              .name = keyword_of(declared, text),
              .read = to_number && declared.is_const,
              .written = !(to_number && declared.is_const)};
    } else if (to_number && declared.words.size() > 1) {
      fail(text, "write NAME[] for a buffer, char* for a string, or uint8_t* for one byte");
    } else {
      parameter.name = keyword_of(declared, text);
      parameter.type = type_of(declared, declared.stars, text);
      parameter.read = true;
    }
    const std::size_t least = parameter.type.kind == Kind::real ? sizeof(double) : sizeof(int);
    if (variadic && parameter.type.size < least)
      fail(text, "after ..., C passes an int or a double");
    return parameter;
  }

  static bool is_null(std::string_view name) { return equal_nocase(name, "NULL"); }

  const Place& place_;
  Reader& reader_;
};

}  // namespace

Signature parse_signature(std::string_view text, const Place& place, Reader& reader) {
  return SignatureParser(place, reader).run(trim(text));
}

std::optional<std::uint64_t> to_c(std::string_view value, CType type) {
  if (type.kind == Kind::real && type.size == sizeof(float)) {
    const auto real = real_of<float>(value);
    return real ? std::optional(std::bit_cast<std::uint32_t>(*real)) : std::nullopt;
  }
  if (type.kind == Kind::real) {
    const auto real = real_of<double>(value);
    return real ? std::optional(std::bit_cast<std::uint64_t>(*real)) : std::nullopt;
  }
  const auto integer = integer_of(value);
  if (!integer) return std::nullopt;
  const std::uint64_t all = type.kind == Kind::boolean ? 1 : UINT64_MAX >> (64 - 8 * type.size);
  std::uint64_t most = type.kind == Kind::signed_integer ? all / 2 : all;
  // Some APIs give pointers such as -1 a meaning.
  const bool has_sign = type.kind == Kind::signed_integer || type.kind == Kind::pointer;
  if (integer->negative) most = has_sign ? all / 2 + 1 : 0;
  return integer->magnitude <= most ? std::optional(integer->bits()) : std::nullopt;
}

std::string describe(CType type) {
  switch (type.kind) {
    case Kind::signed_integer: return fmt::format("a signed {}-bit integer", 8 * type.size);
    case Kind::unsigned_integer: return fmt::format("an unsigned {}-bit integer", 8 * type.size);
    case Kind::boolean: return "0 or 1";
    case Kind::real: return type.size == sizeof(float) ? "a float" : "a double";
    default: return "a pointer";
  }
}

}  // namespace assay::ddtt
