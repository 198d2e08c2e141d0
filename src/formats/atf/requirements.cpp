#include "formats/atf/requirements.hpp"

#include <fmt/format.h>
#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include <fcntl.h>
#include "formats/atf/metadata.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::atf {
namespace {

std::string machine_name() {
  utsname system{};
  uname(&system);
  return system.machine;
}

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
  KyuaConfig config{.architecture = machine_name(), .platform = machine_name()};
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
                              const Command& command) {
  const auto words = [&](const std::string& property) {
    return split_words(property_of(recipe.properties, property));
  };
  for (const std::string_view name : words("required_configs")) {
    if (!config.variables.contains(std::string(name)))
      return fmt::format("it needs the variable {0}; --kyua-var {0}=VALUE gives it", name);
  }
  for (const auto& [what, own] :
       {std::pair{"architecture", config.architecture}, {"platform", config.platform}}) {
    const auto allowed = words(fmt::format("allowed_{}s", what));
    if (!allowed.empty() && std::ranges::count(allowed, own) == 0)
      return fmt::format("it is not for the {} {}", what, own);
  }
  if (const auto place = property_of(recipe.properties, "execenv");
      !place.empty() && place != "host")
    return fmt::format("it needs the execenv {}", place);
  const std::string_view user = property_of(recipe.properties, "required_user");
  if (user == "root" && getuid() != 0) return "it needs root";
  if (user == "unprivileged" && getuid() == 0 && config.unprivileged_user.empty())
    return "it needs a user other than root; --kyua-var unprivileged_user=NAME gives one";
  for (const std::string_view file : words("required_files")) {
    if (access(join(command.cwd, file).c_str(), F_OK) != 0)
      return fmt::format("it needs the file {}", file);
  }
  for (const std::string_view name : words("required_programs")) {
    const std::string program = find_program({{std::string(name)}, command.cwd, command.env});
    if (program.empty() || access(join(command.cwd, program).c_str(), F_OK) != 0)
      return fmt::format("it needs the program {}", name);
  }
  const std::string memory = unmet_size(recipe, "required_memory", "memory", [] {
    return static_cast<double>(sysconf(_SC_PHYS_PAGES)) *
           static_cast<double>(sysconf(_SC_PAGESIZE));
  });
  return !memory.empty() ? memory
                         : unmet_size(recipe, "required_disk_space", "free disk space", [&] {
                             return static_cast<double>(free_room(
                                 Fd(open(absolute_path(command.cwd).c_str(), O_PATH | O_CLOEXEC))));
                           });
}

std::optional<Account> account_for(const AtfRecipe& recipe, const KyuaConfig& config) {
  if (property_of(recipe.properties, "required_user") != "unprivileged" || getuid() != 0)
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
