// assay prove
#include <unistd.h>

#include "cli/commands.hpp"
#include "report/page.hpp"
#include "standin/prove/prove.hpp"

namespace assay::cli {

Action describe_prove(CLI::App& app) {
  const std::string_view usage = prove::usage();
  app.footer(std::string(trim(usage.substr(usage.find("Usage:")))));
  for (const std::string_view word : split_words(usage.substr(0, usage.find("Example:")))) {
    const std::string flag(word);
    if (flag.size() > 1 && flag.starts_with('-') && is_letter(flag.back()) &&
        app.get_option_no_throw(flag) == nullptr)
      app.add_flag(flag)->group("");
  }
  return {};
}

int prove_command(std::vector<std::string> arguments) {
  const prove::ProveOptions options = prove::parse_options(std::move(arguments));
  if (options.help) {
    Page(STDOUT_FILENO).put_raw(prove::usage());
  } else if (options.version) {
    Page(STDOUT_FILENO).line(fmt::format("{}, standing in for TAP::Harness v3.44", version_line));
  } else {
    return prove::run(options);
  }
  return 0;
}

}  // namespace assay::cli
