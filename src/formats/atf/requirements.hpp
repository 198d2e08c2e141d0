// Kyua's configuration as one test sees it, and the require.* properties that it may skip on.
#pragma once

#include "formats/atf/atf_recipe.hpp"
#include "formats/atf/test_machine.hpp"

namespace assay::atf {

struct KyuaConfig {
  NamedTexts variables;      // those that the program gets
  std::string architecture;  // these two are empty for the machine's own
  std::string platform;
  std::string unprivileged_user;  // may be empty
};

// `given` wins over the recipe's. A name in it that kyua would not know is a variable of every
// suite.
KyuaConfig config_for(const AtfRecipe& recipe, const NamedTexts& given);

// Why the test is skipped; empty if it is not.
std::string unmet_requirement(const AtfRecipe& recipe, const KyuaConfig& config,
                              const TestMachine& machine);

// Nothing if it runs as assay's own user. Throws Error if the user is unknown.
std::optional<Account> account_for(const AtfRecipe& recipe, const KyuaConfig& config,
                                   const TestMachine& machine);

}  // namespace assay::atf
