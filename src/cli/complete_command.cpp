// assay complete: what the completion scripts in share/ ask.
#include <unistd.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "formats/registry.hpp"
#include "report/page.hpp"
#include "suite/project.hpp"

namespace assay::cli {
namespace {

using Completions = std::map<std::string, std::string>;  // to their descriptions

Completions values_of(std::string_view flag) try {
  Completions values;
  if (flag == "--format") {
    for (const Format* format : all_formats()) values[std::string(format->name())];
  } else if (flag == "--suite") {
    for (const Suite& suite : load_project().suites) values[suite.name];
  } else if (flag == "--variant") {
    for (const std::string& variant : load_project().variants) values[variant];
  }
  return values;
} catch (const Error&) {
  return {};
}

Completions flags_of(const CLI::App& command) {
  Completions flags;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_snames())
      flags["-" + name] = option->get_description();
    for (const std::string& name : option->get_lnames())
      flags["--" + name] = option->get_description();
  }
  return flags;
}

// The last of `words` is the one being typed.
Completions completions(std::span<const std::string> words) {
  CLI::App app;
  declare_program(app);
  CLI::App* command = &app;
  if (words.size() > 1) {
    const bool named = std::ranges::count(commands(), words.front(), &CommandEntry::name) != 0;
    const std::string name = named ? words.front() : "run";
    declare_command(app, name);
    command = app.get_subcommand(name);
  }
  for (CLI::App* sub : command->get_subcommands(nullptr)) {
    if (words.size() > 2 && sub->get_name() == words[1]) command = sub;
  }
  if (words.back().starts_with('-')) return flags_of(*command);
  Completions names = words.size() > 1 ? values_of(words[words.size() - 2]) : Completions{};
  for (const CLI::App* sub : shown_commands(*command))
    names[sub->get_name()] = sub->get_description();
  return names;
}

}  // namespace

Action complete_command(CLI::App& app) {
  auto words = std::make_shared<std::vector<std::string>>();
  app.add_option("words", *words, "After --, the words after `assay`, up to the one being typed")
      ->required();
  app.footer("Example: assay complete -- run --ti");
  return [words] {
    Page page(STDOUT_FILENO);
    for (const auto& [word, description] : completions(*words)) {
      if (!word.starts_with(words->back())) continue;
      page.put(word).put_raw("\t");
      page.line(description);
    }
    return 0;
  };
}

}  // namespace assay::cli
