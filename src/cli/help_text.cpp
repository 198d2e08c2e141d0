#include "cli/help_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model/text.hpp"

namespace assay::cli {
namespace {

struct FlagGroup {
  const char* title;
  std::string_view flags;
};

// Those of `run`, but for the flags that a format brings.
constexpr auto flag_groups = std::to_array<FlagGroup>({
    {"Common flags",
     "-j --build --failed --filter --affected --watch --fail-fast --timeout --retries --accept -v "
     "--junit --html -h"},
    {"Selecting", "--suite --tag --format --variant --changed --covering --shard --timings"},
    {"Running",
     "--path --wrap --repeat --shuffle --in-order --trace --interactive --show-windows --stacks"},
    {"Judging", "--baseline --fail-on-skip --fail-on-sanitizer --tolerance --known-bug --force"},
    {"Reports", "--json --tap --events --exports --state-dir"},
    {"Programs of cases", "--split --batch --arg"},
    {"Other systems and kernels",
     "--target --target-command --files --vm --vm-modules --vm-load --vm-disk --kernel-watch "
     "--kernel-allow"},
    {"Many machines",
     "--ssh --ssh-command --slurm --partition --time --account --cpus-per-task --slurm-option "
     "--worker-program --worker-patience"},
});

std::string help_line(const CLI::Option& flag) {
  constexpr std::size_t width = 24;
  std::string name = names_of(flag);
  if (const std::string value = value_name_of(flag); !value.empty()) name += " " + value;
  if (name.size() >= width) name += "\n" + std::string(width + 2, ' ');
  return fmt::format("  {:{}}{}\n", name, width, flag.get_description());
}

}  // namespace

std::string names_of(const CLI::Option& flag) {
  return replace_all(flag.get_name(false, true), ",", ", ");
}

std::string value_name_of(const CLI::Option& flag) {
  const std::string type = flag.get_type_name();
  return flag.get_expected_max() == 0 ? "" : type.substr(0, type.find(':'));
}

std::vector<ShownFlags> groups_of(const CLI::App& command) {
  std::vector<const CLI::Option*> rest = command.get_options([](const CLI::Option* flag) {
    return !flag->get_group().empty() && !flag->get_positional();
  });
  if (command.get_name() != "run") return {{"Options", std::move(rest)}};
  std::vector<ShownFlags> groups;
  for (const FlagGroup& group : flag_groups) {
    std::vector<const CLI::Option*>& flags = groups.emplace_back(ShownFlags{group.title}).flags;
    for (const std::string_view name : split_words(group.flags, " "))
      std::erase(rest, flags.emplace_back(command.get_option(std::string(name))));
  }
  groups.push_back({"For one kind of test", std::move(rest)});
  return groups;
}

std::string help_of_run(const CLI::App& run, bool in_full) {
  std::string text = fmt::format(
      "{}\nUsage: assay run [OPTIONS] [PATH...]\n\n"
      "Each PATH is a test, a build folder, or a folder to search.\n",
      run.get_description());
  for (const auto& [title, flags] : groups_of(run)) {
    text += fmt::format("\n{}:\n", title);
    for (const CLI::Option* flag : flags) text += help_line(*flag);
    if (!in_full) return text + "\n`assay run --help` shows all flags.\n";
  }
  return fmt::format("{}\n{}\n", text, run.get_footer());
}

}  // namespace assay::cli
