#include "cli/ddtt_flags.hpp"

#include <fmt/format.h>

#include "cli/setting_flags.hpp"
#include "cli/shared_flags.hpp"
#include "formats/ddtt/language/words.hpp"
#include "formats/ddtt/protocol/request.hpp"
#include "model/placeholders.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::cli {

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
  add_repeatable(app, "--allow-write", writable_, "DEVICE",
                 "Let DDTT scripts write to this device, which may destroy its data");
  app.add_flag("--no-log-passes", no_log_passes_, "Leave the calls that pass out of DDTT logs");
}

Layer DdttFlags::layer() const {
  Layer layer;
  std::ptrdiff_t place = 0;  // they come before the suite's, in their own order
  for (const std::string& folder : lib_path_) {
    // A misspelt folder would quietly test the installed library.
    if (!is_folder(folder)) throw Error(fmt::format("--lib-path {}: no such folder", folder));
    layer.push_back(
        flag_setting("lib-path", folder, "--lib-path " + shell_quote(folder),
                     [at = place++, path = as_template(absolute_path(folder))](Settings& settings) {
                       settings.script.lib_path.insert(settings.script.lib_path.begin() + at, path);
                     }));
  }
  if (!log_dir_.empty()) {
    layer.push_back(flag_setting("log-dir", log_dir_, "--log-dir " + shell_quote(log_dir_),
                                 [path = as_template(absolute_path(log_dir_))](Settings& settings) {
                                   settings.script.log_dir = path;
                                 }));
  }
  for (const std::string& answer : answers_) {
    const std::string key = answer.substr(0, answer.find('='));
    if (key == answer || !ddtt::is_name(key))
      throw Error(fmt::format("--set {}: expected KEY=VALUE", answer));
    const std::string value = answer.substr(key.size() + 1);
    layer.push_back(flag_setting(
        "set." + lower(key), value, "--set " + shell_quote(answer),
        [key, value](Settings& settings) { settings.script.values[lower(key)] = value; }));
  }
  for (const std::string& device : writable_) {
    if (!contains(device, "://") && !exists(device))
      throw Error(fmt::format("--allow-write {}: no such device", device));
    layer.push_back(flag_setting("allow-write", device, "--allow-write " + shell_quote(device),
                                 [own = ddtt::device_identity(device)](Settings& settings) {
                                   settings.script.writable.push_back(own);
                                 }));
  }
  if (no_log_passes_) {
    layer.push_back(flag_setting("log-passes", "false", "--no-log-passes",
                                 [](Settings& settings) { settings.script.log_passes = false; }));
  }
  return layer;
}

}  // namespace assay::cli
