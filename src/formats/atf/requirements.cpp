#include "formats/atf/requirements.hpp"

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "formats/atf/metadata.hpp"

namespace assay::atf {
namespace {

std::string unmet_size(const AtfRecipe& recipe, const std::string& property, std::string_view what,
                       const std::function<double()>& available) {
  const std::string_view text = property_of(recipe.properties, property);
  const double wanted = bytes_in(text).value_or(0);
  if (wanted == 0 || available() >= wanted) return {};
  return fmt::format("it needs {} of {}, and there is {}", text, what,
                     size_text(static_cast<std::uint64_t>(available())));
}

}  // namespace

KyuaConfig config_for(const AtfRecipe& recipe, const NamedTexts& given) {
  KyuaConfig config;
  const std::string prefix = fmt::format("test_suites.{}.", recipe.suite);
  for (const NamedTexts* source : {&recipe.config, &given}) {
    for (const auto& [name, value] : *source) {
      if (name == "architecture") {
        config.architecture = value;
      } else if (name == "platform") {
        config.platform = value;
      } else if (name == "unprivileged_user" || name == "unprivileged-user") {
        config.unprivileged_user = config.variables["unprivileged-user"] =
            config.variables["unprivileged_user"] = value;
      } else if (name.starts_with(prefix)) {
        config.variables[name.substr(prefix.size())] = value;
      } else if (source == &given && !name.starts_with("test_suites.")) {
        config.variables[name] = value;
      }
    }
  }
  return config;
}

std::string unmet_requirement(const AtfRecipe& recipe, const KyuaConfig& config,
                              const TestMachine& machine) {
  const auto words = [&](const std::string& property) {
    return split_words(property_of(recipe.properties, property));
  };
  for (const std::string_view name : words("required_configs")) {
    if (!config.variables.contains(std::string(name)))
      return fmt::format("it needs the variable {0}; --kyua-var {0}=VALUE gives it", name);
  }
  for (auto [what, own] :
       {std::pair{"architecture", config.architecture}, {"platform", config.platform}}) {
    const auto allowed = words(fmt::format("allowed_{}s", what));
    if (!allowed.empty() && own.empty()) own = machine.architecture();
    if (!allowed.empty() && std::ranges::count(allowed, own) == 0)
      return fmt::format("it is not for the {} {}", what, own);
  }
  if (const auto place = property_of(recipe.properties, "execenv");
      !place.empty() && place != "host")
    return fmt::format("it needs the execenv {}", place);
  const std::string_view user = property_of(recipe.properties, "required_user");
  if (user == "root" && !machine.is_root()) return "it needs root";
  if (user == "unprivileged" && machine.is_root() && !machine.can_change_user())
    return "it needs a user other than root; log in to the target as one";
  if (user == "unprivileged" && machine.is_root() && config.unprivileged_user.empty())
    return "it needs a user other than root; --kyua-var unprivileged_user=NAME gives one";
  for (const std::string_view file : words("required_files")) {
    if (!machine.has_file(file)) return fmt::format("it needs the file {}", file);
  }
  for (const std::string_view name : words("required_programs")) {
    if (!machine.has_program(name)) return fmt::format("it needs the program {}", name);
  }
  const std::string memory =
      unmet_size(recipe, "required_memory", "memory", [&] { return machine.memory(); });
  return !memory.empty() ? memory
                         : unmet_size(recipe, "required_disk_space", "free disk space",
                                      [&] { return machine.free_disk_space(); });
}

std::optional<Account> account_for(const AtfRecipe& recipe, const KyuaConfig& config,
                                   const TestMachine& machine) {
  if (property_of(recipe.properties, "required_user") != "unprivileged" || !machine.is_root())
    return std::nullopt;
  passwd user{};
  passwd* found = nullptr;
  std::array<char, 16384> text{};
  getpwnam_r(config.unprivileged_user.c_str(), &user, text.data(), text.size(), &found);
  std::string_view digits = config.unprivileged_user;
  if (const auto number = consume_number(digits); found == nullptr && number && digits.empty())
    getpwuid_r(static_cast<uid_t>(*number), &user, text.data(), text.size(), &found);
  if (found == nullptr)
    throw Error(
        fmt::format(R"(the unprivileged_user "{}" is no user here)", config.unprivileged_user));
  return Account{user.pw_uid, user.pw_gid};
}

}  // namespace assay::atf
