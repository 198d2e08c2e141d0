// Which reference and which known-bug file a test is judged by.
#pragma once

#include "model/test.hpp"
#include "sys/content.hpp"

namespace assay::golden {

// The reference of a test that has no file.
inline constexpr std::string_view implied_reference = "Test Ok\n";

// Paths are absolute, and need not exist.
struct References {
  std::string reference;
  std::string known_bug;
  // The files that `accept` may write. Under a variant they are never those that others share.
  std::string own_reference;
  std::string own_known_bug;
};

References references_of(const Test& test);

// A file's name for messages: bare if it lies beside the test.
std::string short_name(const Test& test, const std::string& path);

}  // namespace assay::golden
