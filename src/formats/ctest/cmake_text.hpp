// CMake's lists, truth values, regular expressions and cache, from text.
#pragma once

#include "model/settings.hpp"

namespace assay::ctest {

// Without its empty items.
Texts list_items(std::string_view list);

bool is_on(std::string_view value);

// A PCRE2 pattern for bytes that matches the same. Throws Error if CMake would refuse it.
std::string from_cmake_regex(std::string_view pattern);

struct CacheEntry {
  std::string type;
  std::string value;
};

class Cache {
 public:
  explicit Cache(std::string_view text = {});

  std::string operator[](std::string_view name) const;  // empty if it is not there

  std::map<std::string, CacheEntry, std::less<>> entries;
};

}  // namespace assay::ctest
