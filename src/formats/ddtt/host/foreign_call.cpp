#include "formats/ddtt/host/foreign_call.hpp"

#include <ffi.h>
#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstring>

namespace assay::ddtt {
namespace {

using Kind = CType::Kind;
using Passing = Parameter::Passing;

ffi_type* ffi_type_of(CType type) {
  static const std::array signed_types{&ffi_type_sint8, &ffi_type_sint16, &ffi_type_sint32,
                                       &ffi_type_sint64};
  static const std::array unsigned_types{&ffi_type_uint8, &ffi_type_uint16, &ffi_type_uint32,
                                         &ffi_type_uint64};
  switch (type.kind) {
    case Kind::none: return &ffi_type_void;
    case Kind::signed_integer: return signed_types.at(std::countr_zero(type.size));
    case Kind::boolean:
    case Kind::unsigned_integer: return unsigned_types.at(std::countr_zero(type.size));
    case Kind::real: return type.size == sizeof(float) ? &ffi_type_float : &ffi_type_double;
    default: return &ffi_type_pointer;
  }
}

// One argument or result, as C sees it.
struct ArgumentCell {
  std::uint64_t bits = 0;
  void* address = nullptr;  // of `bits`, for an output
  std::string text;         // a copy, since the function may write to it

  template <typename T>
  T as() const {
    T value;
    std::memcpy(&value, &bits, sizeof(T));  // NOLINT(bugprone-sizeof-expression)
    return value;
  }
  void point_to(void* bytes) { bits = reinterpret_cast<std::uintptr_t>(bytes); }
};

// A whole number gets all its digits, so that it equals the integer that it is.
template <typename Real>
std::string real_text(Real value) {
  if (std::isnan(value)) return "nan";
  const bool whole = value == std::trunc(value) && std::abs(value) <= 0x1p64;
  return whole ? fmt::format("{:.0f}", value) : fmt::format("{}", value);
}

// Nothing for a null string.
std::optional<std::string> text_from_c(const ArgumentCell& cell, CType type) {
  const std::size_t spare = 64 - 8 * type.size;
  const std::uint64_t top = cell.bits << spare;
  switch (type.kind) {
    case Kind::signed_integer:
      return fmt::format_int(static_cast<std::int64_t>(top) >> spare).str();
    case Kind::real:
      return type.size == sizeof(float) ? real_text(cell.as<float>())
                                        : real_text(cell.as<double>());
    case Kind::pointer: return fmt::format("{:#x}", top >> spare);
    case Kind::string:
      return top == 0 ? std::nullopt : std::optional<std::string>(cell.as<const char*>());
    default: return fmt::format_int(top >> spare).str();
  }
}

void fill_cell(ArgumentCell& cell, const Parameter& parameter, Alias& alias) {
  std::string_view value = parameter.type.kind == Kind::string ? "" : "0";
  if (parameter.read) value = alias[parameter.name].value;
  if (parameter.passing == Passing::constant) value = parameter.name.text;
  const auto refusal = [&](std::string_view problem) {
    return Error(
        fmt::format("{} is {}, which is {}", parameter.name.text, shown_value(value), problem));
  };
  cell.bits = 0;
  if (parameter.passing == Passing::buffer) {
    cell.point_to(alias.buffer(value).bytes().data());
  } else if (parameter.type.kind != Kind::string) {
    const auto bits = to_c(value, parameter.type);
    if (!bits && alias.find_buffer(value) != nullptr)
      throw refusal(fmt::format("a buffer; write {}[] in $CALL", parameter.name.text));
    if (!bits) throw refusal("not " + describe(parameter.type));
    cell.bits = *bits;
  } else if (parameter.read || parameter.passing == Passing::text) {
    if (parameter.room != 0 && value.size() >= parameter.room) throw refusal("too long");
    cell.text = value;
    cell.text.resize(std::max(value.size(), parameter.room));
    cell.point_to(cell.text.data());
  }
}

class ForeignFunction {
 public:
  ForeignFunction(const Function& function, void* symbol, ErrnoPlace errno_place)
      : signature_(*function.signature), symbol_(symbol), errno_place_(errno_place) {
    for (const Parameter& parameter : signature_.parameters) {
      types_.push_back(parameter.passing == Passing::address ? &ffi_type_pointer
                                                             : ffi_type_of(parameter.type));
    }
    ffi_type* result = ffi_type_of(signature_.result.type);
    const auto count = static_cast<unsigned>(types_.size());
    const ffi_status status =
        signature_.fixed
            ? ffi_prep_cif_var(&cif_, FFI_DEFAULT_ABI, static_cast<unsigned>(*signature_.fixed),
                               count, result, types_.data())
            : ffi_prep_cif(&cif_, FFI_DEFAULT_ABI, count, result, types_.data());
    if (status != FFI_OK) throw error_at(function.place, "libffi cannot make this call");
  }

  void call(Alias& alias) {
    const std::vector<Parameter>& parameters = signature_.parameters;
    thread_local std::vector<ArgumentCell> cells(Signature::most_parameters);
    std::array<void*, Signature::most_parameters> arguments;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      fill_cell(cells[i], parameters[i], alias);
      arguments[i] = cells[i].address = &cells[i].bits;
      if (parameters[i].passing == Passing::address) arguments[i] = &cells[i].address;
    }
    ArgumentCell result;
    int& error = *errno_place_();
    error = 0;
    ffi_call(&cif_, reinterpret_cast<void (*)()>(symbol_), &result.bits, arguments.data());
    const fmt::format_int error_text(error);
    alias[signature_.error_number].set(error_text.c_str());
    for (std::size_t i = 0; i < parameters.size(); ++i) store(cells[i], parameters[i], alias);
    store(result, signature_.result, alias);
  }

 private:
  static void store(const ArgumentCell& cell, const Parameter& parameter, Alias& alias) {
    if (!parameter.written) return;
    if (const auto text = text_from_c(cell, parameter.type)) {
      alias[parameter.name].set(*text);
    } else {
      alias[parameter.name].unset();
    }
  }

  const Signature& signature_;
  void* symbol_;
  ErrnoPlace errno_place_;
  std::vector<ffi_type*> types_;
  ffi_cif cif_{};
};

}  // namespace

Callable foreign_call(const Function& function, void* symbol, ErrnoPlace errno_place) {
  return
      [foreign = std::make_shared<ForeignFunction>(function, symbol, errno_place)](Alias& alias) {
        foreign->call(alias);
        return APIRET{0};
      };
}

}  // namespace assay::ddtt
