// How a test of a build folder carries what its format needs to run it, to workers too.
#pragma once

#include "model/fields.hpp"

namespace assay {

template <typename Recipe>
std::string packed(const Recipe& recipe) {
  std::string bytes;
  nlohmann::json::to_cbor(nlohmann::json(recipe), bytes);
  return bytes;
}

template <typename Recipe>
Recipe unpacked(const std::string& bytes) {
  return nlohmann::json::from_cbor(bytes).get<Recipe>();
}

template <typename Recipe>
Recipe recipe_of(const Test& test) {
  if (!test.entry || test.entry->text.empty())
    throw Error("a " + test.format + " test must be an entry of a build folder");
  return unpacked<Recipe>(test.entry->text);
}

}  // namespace assay
