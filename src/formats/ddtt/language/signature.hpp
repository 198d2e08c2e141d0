// The C prototype in a grammar's $CALL, whose names are keywords.
#pragma once

#include <cstdint>

#include "formats/ddtt/language/reader.hpp"

namespace assay::ddtt {

// What a keyword's text becomes in C.
struct CType {
  enum class Kind { none, signed_integer, unsigned_integer, boolean, real, pointer, string };
  Kind kind = Kind::none;
  std::size_t size = 0;  // in bytes

  bool operator==(const CType&) const = default;
};

struct Parameter {
  enum class Passing {
    value,     // int N
    constant,  // int -1, void* NULL
    address,   // int* N: the function may write it
    text,      // char NAME[64]: room for a string that the function writes
    buffer,    // unsigned char NAME[]: the keyword names a buffer
  };
  CType type;
  Passing passing = Passing::value;
  Name name;             // of a constant, its value
  std::size_t room = 0;  // of a text
  bool read = false;     // the keyword's value goes in
  bool written = false;  // the keyword is set afterwards
};

struct Signature {
  static constexpr std::size_t most_parameters = 64;

  Parameter result;
  std::vector<Parameter> parameters;
  std::optional<std::size_t> fixed;  // how many parameters come before the `...`
  Name error_number;                 // the keyword ERRNO, which every call sets
};

// Throws Error, which blames `place`.
Signature parse_signature(std::string_view text, const Place& place, Reader& reader);

// The value's bytes as a number or pointer of that type, at the start of the result. Nothing if it
// does not fit: a value is never cut down.
std::optional<std::uint64_t> to_c(std::string_view value, CType type);

// "a signed 32-bit integer".
std::string describe(CType type);

}  // namespace assay::ddtt
