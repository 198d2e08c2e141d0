// How a test of a build folder carries what its format needs to run it, to workers too.
#pragma once

#include "formats/build_folder.hpp"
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

// Those of these tests; without tests, those of all the folder's entries.
template <typename Recipe>
std::vector<Recipe> recipes_of(const BuildFolder& folder, std::span<const Test> tests) {
  std::vector<Recipe> recipes;
  recipes.reserve(tests.empty() ? folder.entries.size() : tests.size());
  for (const Test& test : tests) recipes.push_back(recipe_of<Recipe>(test));
  if (!tests.empty()) return recipes;
  for (const BuildEntry& entry : folder.entries) recipes.push_back(unpacked<Recipe>(entry.recipe));
  return recipes;
}

}  // namespace assay
