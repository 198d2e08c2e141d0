// Kyua's configuration as one test sees it, and the require.* properties that it may skip on.
#pragma once

#include "formats/atf/atf_recipe.hpp"

namespace assay::atf {

struct KyuaConfig {
  NamedTexts variables;  // those that the program gets
  std::string architecture;
  std::string platform;
  std::string unprivileged_user;  // may be empty
};

// `given` wins over the recipe's. A name in it that kyua would not know is a variable of every
// suite.
KyuaConfig config_for(const AtfRecipe& recipe, const NamedTexts& given);

// Why the test is skipped; empty if it is not. `command` would start it.
std::string unmet_requirement(const AtfRecipe& recipe, const KyuaConfig& config,
                              const Command& command);

// Nothing if it runs as assay's own user. Throws Error if the user is unknown.
std::optional<Account> account_for(const AtfRecipe& recipe, const KyuaConfig& config);

}  // namespace assay::atf
