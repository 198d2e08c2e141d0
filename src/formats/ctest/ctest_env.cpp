#include "formats/ctest/ctest_env.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sys/command.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::ctest {
namespace {

// NAME=OPERATION:VALUE. `base` is what ENVIRONMENT has left.
void modify(std::string_view text, const Command& base, bool unset_is_final, EnvChanges& changes) {
  const std::size_t equals = text.find('=');
  const std::size_t colon = text.find(':', equals);
  const auto refuse = [&] {
    return Error(fmt::format(
        R"(ENVIRONMENT_MODIFICATION has "{}", which is no NAME=OPERATION:VALUE that CMake knows)",
        text));
  };
  if (colon == std::string_view::npos) throw refuse();
  const std::string name(text.substr(0, equals));
  std::string_view operation = text.substr(equals + 1, colon - equals - 1);
  const std::string value(text.substr(colon + 1));
  if (operation == "reset") {
    changes.erase(name);
  } else if (operation == "set" || operation == "unset") {
    changes[name] = operation == "set" ? std::optional(value) : std::nullopt;
  } else {
    const bool is_replaced = unset_is_final && changes.contains(name);
    const std::string old =
        changes[name].value_or(is_replaced ? "" : env_value(base, name.c_str()).value_or(""));
    std::string between;
    if (consume(operation, "path_list_")) {
      between = ":";
    } else if (consume(operation, "cmake_list_")) {
      between = ";";
    } else if (!consume(operation, "string_")) {
      throw refuse();
    }
    if (operation != "append" && operation != "prepend") throw refuse();
    if (old.empty()) between.clear();
    changes[name] = operation == "append" ? old + between + value : value + between + old;
  }
}

struct ResourceNeed {
  std::size_t group = 0;
  std::string type;
  std::uint64_t slots = 0;
};

// "2,gpus:1;disks:4" is two groups with one GPU slot each, and a third with four disk slots.
std::vector<ResourceNeed> needs_in(const std::string& text, std::size_t& groups) {
  constexpr std::uint64_t most_groups = 10'000;
  std::vector<ResourceNeed> needs;
  for (std::string_view group : split_words(text, ";")) {
    const std::uint64_t count = consume_number(group).value_or(1);
    if (count > most_groups) throw Error("RESOURCE_GROUPS has too many groups");
    for (const std::size_t end = groups + count; groups < end; ++groups) {
      for (const std::string_view need : split_words(group, ",")) {
        std::string_view slots = need.substr(need.find(':') + 1);
        needs.push_back({groups, std::string(need.substr(0, need.find(':'))),
                         consume_number(slots).value_or(1)});
      }
    }
  }
  return needs;
}

// The largest need first, each from the resource that has most left.
void allocate_resources(const CtestRecipe& recipe, EnvChanges& env) try {
  std::size_t groups = 0;
  std::vector<ResourceNeed> needs = needs_in(recipe.value("RESOURCE_GROUPS"), groups);
  std::ranges::stable_sort(needs, std::greater{}, &ResourceNeed::slots);
  nlohmann::json stock = nlohmann::json::parse(read_file(recipe.resource_file)).at("local").at(0);
  const auto slots_of = [](const nlohmann::json& resource) {
    return resource.value("slots", std::uint64_t{1});
  };
  std::vector<std::map<std::string, Texts>> shares(groups);
  for (const ResourceNeed& need : needs) {
    if (!stock[need.type].is_array()) stock[need.type] = nlohmann::json::array();
    auto& resources = stock[need.type].get_ref<nlohmann::json::array_t&>();
    const auto best = std::ranges::max_element(resources, {}, slots_of);
    if (best == resources.end() || slots_of(*best) < need.slots)
      throw Error(fmt::format("{} has too few {} for its RESOURCE_GROUPS",
                              shown_path(recipe.resource_file), need.type));
    (*best)["slots"] = slots_of(*best) - need.slots;
    shares[need.group][need.type].push_back(
        fmt::format("id:{},slots:{}", best->at("id").get<std::string>(), need.slots));
  }
  env["CTEST_RESOURCE_GROUP_COUNT"] = std::to_string(groups);
  for (std::size_t group = 0; group < groups; ++group) {
    Texts types;
    for (const auto& [type, share] : shares[group]) {
      std::string upper = types.emplace_back(type);
      std::ranges::transform(upper, upper.begin(), [](unsigned char c) { return std::toupper(c); });
      env[fmt::format("CTEST_RESOURCE_GROUP_{}_{}", group, upper)] =
          fmt::format("{}", fmt::join(share, ";"));
    }
    env[fmt::format("CTEST_RESOURCE_GROUP_{}", group)] = fmt::format("{}", fmt::join(types, ","));
  }
} catch (const nlohmann::json::exception& error) {
  throw Error(fmt::format("{} is no resource specification: {}", shown_path(recipe.resource_file),
                          error.what()));
}

}  // namespace

EnvChanges environment_of(const CtestRecipe& recipe) {
  Command base{.env = recipe.folder_env};
  for (const std::string& text : recipe.list("ENVIRONMENT")) {
    const std::size_t equals = text.find('=');
    base.env[text.substr(0, equals)] =
        equals == std::string::npos ? std::nullopt : std::optional(text.substr(equals + 1));
  }
  EnvChanges env;
  for (const std::string& text : recipe.list("ENVIRONMENT_MODIFICATION"))
    modify(text, base, recipe.unset_is_final, env);
  env.merge(base.env);
  env["CTEST_RESOURCE_GROUP_COUNT"] = std::nullopt;
  if (!recipe.resource_file.empty()) allocate_resources(recipe, env);
  return env;
}

}  // namespace assay::ctest
