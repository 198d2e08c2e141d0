#include "formats/ddtt/host/stub_api.hpp"

#include "formats/ddtt/host/alias.hpp"

namespace assay::ddtt {
namespace {

Alias& own(assay_ddtt_alias* alias) { return static_cast<Alias&>(*alias); }
const Alias& own(const assay_ddtt_alias* alias) { return static_cast<const Alias&>(*alias); }

const char* api_get(const assay_ddtt_alias* alias, const char* name, std::size_t* size) {
  const Keyword* keyword = own(alias).find(name);
  if (keyword == nullptr) return nullptr;
  if (size != nullptr) *size = keyword->value.size();
  return keyword->value.c_str();
}

std::uint64_t api_get_integer(const assay_ddtt_alias* alias, const char* name) {
  const Keyword* keyword = own(alias).find(name);
  if (keyword == nullptr) return 0;
  if (const auto integer = integer_of(keyword->value)) return integer->bits();
  if (!is_of_type(keyword->value, Type::num)) return 0;
  const double real = real_of<double>(keyword->value).value_or(0);
  // Out of range, it stops at the nearest end, as sscanf does.
  return static_cast<std::int64_t>(std::clamp<long double>(real, INT64_MIN, INT64_MAX));
}

unsigned char* api_bytes_of(const Buffer* buffer, std::size_t* size) {
  if (buffer == nullptr) return nullptr;
  if (size != nullptr) *size = buffer->bytes().size();
  return buffer->bytes().data();
}

}  // namespace

const assay_ddtt_api& stub_api() {
  static constexpr assay_ddtt_api api{
      .version = ASSAY_DDTT_VERSION,
      .name = [](const assay_ddtt_alias* alias) { return own(alias).name().c_str(); },
      .count = [](const assay_ddtt_alias* alias) { return own(alias).all_set().size(); },
      .get = api_get,
      .get_integer = api_get_integer,
      .set = [](assay_ddtt_alias* alias, const char* name, const char* value,
                std::size_t size) { own(alias)[name].set({value, size}); },
      .unset = [](assay_ddtt_alias* alias, const char* name) { own(alias)[name].unset(); },
      .buffer = [](assay_ddtt_alias* alias, const char* name,
                   std::size_t* size) { return api_bytes_of(own(alias).find_buffer(name), size); },
      .resize_buffer =
          [](assay_ddtt_alias* alias, const char* name, std::size_t size) {
            return api_bytes_of(own(alias).resize_buffer(name, size), nullptr);
          },
      .log = [](assay_ddtt_alias* alias, const char* text,
                std::size_t size) { own(alias).reporter().log({text, size}); },
      .may_write = [](const assay_ddtt_alias* alias,
                      const char* device) { return own(alias).may_write(device) ? 1 : 0; }};
  return api;
}

}  // namespace assay::ddtt
