// assay manual: the build makes the pages of section 1 from the flags, so that they cannot drift.
#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/help_text.hpp"
#include "model/text.hpp"
#include "report/report_file.hpp"
#include "sys/path.hpp"

namespace assay::cli {
namespace {

constexpr std::string_view program_sections =
#include "cli/assay.1.in.inc"
    ;

std::string roff(std::string_view text) {
  return "\\&" +
         replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "\n", "\n\\&");
}

std::string roff_item(std::string_view name, std::string_view value, std::string_view text) {
  return fmt::format(".TP\n\\fB{}\\fR{}\n{}.\n", roff(name),
                     value.empty() ? "" : fmt::format(" \\fI{}\\fR", roff(value)), roff(text));
}

std::string synopsis_of(const CLI::App& command, const std::string& words) {
  std::string text = fmt::format(".B {}\n{}[\\fIOPTIONS\\fR]", words,
                                 shown_commands(command).empty() ? "" : "\\fICOMMAND\\fR ");
  for (const CLI::Option* option : command.get_options()) {
    if (!option->get_positional()) continue;
    const std::string name = fmt::format("\\fI{}\\fR{}", option->get_type_name(),
                                         option->get_allow_extra_args() ? "..." : "");
    text += option->get_required() ? " " + name : fmt::format(" [{}]", name);
  }
  return text + "\n";
}

std::string options_of(const CLI::App& command) {
  std::string text;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_positional())
      text += roff_item(value_name_of(*option), "", option->get_description());
  }
  const std::vector<ShownFlags> groups = groups_of(command);
  for (const auto& [title, flags] : groups) {
    if (groups.size() > 1) text += fmt::format(".SS {}\n", title);
    for (const CLI::Option* flag : flags)
      text += roff_item(names_of(*flag), value_name_of(*flag), flag->get_description());
  }
  return text;
}

// `words` are those that name the command: "assay ddtt check".
void write_pages(const CLI::App& command, const std::string& words, const std::string& folder) {
  const std::string name = replace_all(words, " ", "-");
  std::string text = fmt::format(".TH {} 1 \"\" \"{}\" \"assay manual\"\n.SH NAME\n{} \\- {}\n",
                                 name, version_line, name, command.get_description());
  text += ".SH SYNOPSIS\n" + synopsis_of(command, words);
  if (!shown_commands(command).empty()) text += ".SH COMMANDS\n";
  for (const CLI::App* sub : shown_commands(command)) {
    text +=
        roff_item(sub->get_name(), "",
                  fmt::format("{}. See {}-{}(1)", sub->get_description(), name, sub->get_name()));
    write_pages(*sub, words + " " + sub->get_name(), folder);
  }
  text += ".SH OPTIONS\n" + options_of(command);
  const std::string footer = command.get_footer();
  std::string_view usage = footer;
  text += consume(usage, "Example: ") ? ".SH EXAMPLE\n" : ".SH USAGE\n";
  text += fmt::format(".nf\n{}\n.fi\n", roff(usage));
  text += command.get_parent() == nullptr ? program_sections : ".SH SEE ALSO\n.BR assay (1)\n";
  write_report(join(folder, name + ".1"), text);
}

}  // namespace

Action manual_command(CLI::App& app) {
  auto folder = std::make_shared<std::string>();
  app.add_option("folder", *folder, "Where they go")->type_name("DIR")->required();
  app.footer("Example: assay manual man1");
  return [folder] {
    CLI::App all;
    declare_program(all);
    for (const CommandEntry& command : commands()) declare_command(all, command.name);
    write_pages(all, "assay", *folder);
    return 0;
  };
}

}  // namespace assay::cli
