#include "formats/tap/harness.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/script.hpp"

namespace assay::tap {
namespace {

// The words of a #! line after the one that names Perl; nothing if none does.
std::optional<std::vector<std::string_view>> perl_switches(std::string_view shebang) {
  std::vector<std::string_view> words = split_words(shebang);
  const auto perl = std::ranges::find_if(words, [](std::string_view word) {
    return word.substr(word.rfind('/') + 1).starts_with("perl");
  });
  if (perl == words.end()) return std::nullopt;
  words.erase(words.begin(), perl + 1);
  return words;
}

// Perl reads -w and most other switches from the #! line itself, but insists on getting the taint
// switch on its command line.
std::string taint_switch(const std::vector<std::string_view>& switches) {
  for (std::string_view word : switches) {
    if (!consume(word, "-")) continue;
    word = word.substr(0, word.find_first_of("IMmxFid-"));  // those take the rest as their value
    if (contains(word, 'T')) return "-T";
    if (contains(word, 't')) return "-t";
  }
  return {};
}

}  // namespace

EnvChanges harness_environment() {
  return {{"HARNESS_ACTIVE", "1"}, {"HARNESS_VERSION", "3.44"}, {"TAP_VERSION", "13"}};
}

void set_interpreter(Command& command, const std::string& path, const std::string& argument,
                     const PerlOptions& options) {
  const ScriptHead head = read_script_head(path);
  const std::string shebang = head.interpreter + " " + head.argument;
  const auto own_switches = perl_switches(shebang);
  std::vector<std::string> libraries = options.libraries;
  const std::string inherited = env_value(command, "PERL5LIB").value_or("");
  for (const std::string_view folder : split_words(inherited, ":")) libraries.emplace_back(folder);
  const auto export_libraries = [&] {
    if (options.libraries.empty()) return;
    command.env["PERL5LIB"] = fmt::to_string(fmt::join(libraries, ":"));
  };
  if (head.binary || (!head.interpreter.empty() && !own_switches)) {
    if (!head.binary) export_libraries();
    command.argv = command_for(head, argument);
    return;
  }

  std::vector<std::string>& argv = command.argv;
  argv = {env_value(command, "HARNESS_PERL").value_or("perl")};
  argv.insert(argv.end(), options.switches.begin(), options.switches.end());
  if (std::string taint = own_switches ? taint_switch(*own_switches) : ""; !taint.empty()) {
    argv.push_back(std::move(taint));
  }
  if (std::ranges::count(argv, "-T") + std::ranges::count(argv, "-t") != 0) {
    // Under taint checks Perl ignores its environment.
    for (const std::string& folder : libraries) argv.push_back("-I" + folder);
    const std::string more = env_value(command, "PERL5OPT").value_or("");
    for (const std::string_view word : split_words(more)) argv.emplace_back(word);
  } else {
    export_libraries();
  }
  argv.push_back(argument);
}

}  // namespace assay::tap
