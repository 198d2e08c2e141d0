#include "target/shell/job_script.hpp"

#include <fmt/format.h>

#include "match/shell_words.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// A list such as PATH that goes on with home's value goes on with the target's.
std::string assignment(const std::string& name, std::string_view value, const PathMap& map) {
  const std::string own = name == "PATH" ? search_path({}) : env_value(name.c_str()).value_or("");
  if (own.empty() || !value.ends_with(":" + own))
    return fmt::format("export {}={}\n", name, shell_quote(map.text_there(value)));
  value.remove_suffix(own.size() + 1);
  return fmt::format("export {0}={1}\"${{{0}:+:${0}}}\"\n", name,
                     shell_quote(map.text_there(value)));
}

}  // namespace

std::string job_script(const Errand& errand, const Streams& streams, const PathMap& map,
                       const std::string& job) {
  const Command& command = errand.command;
  const std::string_view mode = errand.output == Errand::Output::files ? ">" : ">>";
  std::string script = fmt::format("exec {0}{1}.1 2{2}\n", mode, job,
                                   streams.err ? fmt::format(">>{}.2", job) : ">&1");
  const std::string folder = shell_quote(map.path_there(absolute_path(command.cwd)));
  script += fmt::format("cd {0} || unstarted there is no folder {0}\n", folder);
  if (!streams.in && !command.input.empty() && command.input != "/dev/null")
    script +=
        fmt::format("[ ! -e {0} ] || exec <{0}\n", shell_quote(map.path_there(command.input)));
  if (command.umask) script += fmt::format("umask {:03o}\n", *command.umask);

  std::string odd_variables;  // a shell takes no such names
  for (const auto& [name, value] : command.env) {
    if (name == "PWD") continue;
    if (!is_shell_name(name)) {
      if (value) odd_variables += " " + shell_quote(name + "=" + map.text_there(*value));
    } else if (!value) {
      script += fmt::format("unset {}\n", name);
    } else if (*value == errand.out_name && !value->empty()) {
      script += fmt::format("export {}={}.1\n", name, job);
    } else {
      script += assignment(name, *value, map);
    }
  }
  script += odd_variables.empty() ? "set --" : "set -- env" + odd_variables;
  for (const std::string& word : command.argv)
    script +=
        " " + shell_quote(command.through_shell ? map.script_there(word) : map.text_there(word));
  return script + "\n";
}

}  // namespace assay
