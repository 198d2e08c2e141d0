#include "cli/ddtt_flags.hpp"

#include <fmt/core.h>

#include "cli/shared_flags.hpp"
#include "formats/ddtt/language/words.hpp"
#include "model/placeholders.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::cli {
namespace {

// The settings hold templates, but a folder that is really called {name} means itself.
std::string template_for_path(const std::string& path) {
  return expand(absolute_path(path),
                [](std::string_view name) { return "{{" + std::string(name) + "}}"; });
}

}  // namespace

void DdttFlags::declare_lib_path(CLI::App& app) {
  add_repeatable(app, "--lib-path", lib_path_, "DIR",
                 "Look here for DDTT libraries, grammars and imports");
}

void DdttFlags::declare(CLI::App& app) {
  declare_lib_path(app);
  app.add_option("--log-dir", log_dir_, "Put DDTT logs here (default: in the run's folder)")
      ->type_name("DIR");
  add_repeatable(app, "--set", answers_, "KEY=VALUE",
                 "Answer a DDTT script's RESPONSE for this keyword");
  app.add_flag("--no-log-passes", no_log_passes_, "Leave the calls that pass out of DDTT logs");
}

std::function<void(Settings&)> DdttFlags::setter() const {
  ScriptSettings given{.log_passes = !no_log_passes_};
  for (const std::string& folder : lib_path_) {
    // A misspelt folder would quietly test the installed library.
    if (!is_folder(folder)) throw Error(fmt::format("--lib-path {}: no such folder", folder));
    given.lib_path.push_back(template_for_path(folder));
  }
  if (!log_dir_.empty()) given.log_dir = template_for_path(log_dir_);
  for (const std::string& answer : answers_) {
    const std::string key = answer.substr(0, answer.find('='));
    if (key == answer || !ddtt::is_name(key))
      throw Error(fmt::format("--set {}: expected KEY=VALUE", answer));
    given.values[lower(key)] = answer.substr(key.size() + 1);
  }
  return [given](Settings& settings) {
    ScriptSettings& script = settings.script;
    script.lib_path.insert(script.lib_path.begin(), given.lib_path.begin(), given.lib_path.end());
    if (!given.log_dir.empty()) script.log_dir = given.log_dir;
    if (!given.log_passes) script.log_passes = false;
    for (const auto& [key, value] : given.values) script.values[key] = value;
  };
}

std::string DdttFlags::to_repeat() const {
  std::string text;
  for (const std::string& folder : lib_path_) text += " --lib-path " + shell_quote(folder);
  if (!log_dir_.empty()) text += " --log-dir " + shell_quote(log_dir_);
  for (const std::string& answer : answers_) text += " --set " + shell_quote(answer);
  if (no_log_passes_) text += " --no-log-passes";
  return text;
}

}  // namespace assay::cli
