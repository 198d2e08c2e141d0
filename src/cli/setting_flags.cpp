#include "cli/setting_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "cli/shared_flags.hpp"
#include "model/placeholders.hpp"
#include "sys/path.hpp"

namespace assay::cli {
namespace {

// A misspelt folder would quietly test the installed program, or skip tests.
std::string folder_for(std::string_view flag, const std::string& folder) {
  if (!is_folder(folder)) throw Error(fmt::format("{} {}: no such folder", flag, folder));
  std::string path = absolute_path(folder);
  if (flag != "--coffee-dir" && contains(path, ':'))
    throw Error(fmt::format("{} {}: PATH cannot hold a colon", flag, folder));
  return path;
}

Setting list_folder_setting(const std::string& key, const std::string& folder,
                            std::string ListSettings::* member) {
  const std::string flag = "--" + key;
  return flag_setting(key, folder, fmt::format("{} {}", flag, shell_quote(folder)),
                      [member, path = as_template(folder_for(flag, folder))](Settings& settings) {
                        settings.list.*member = path;
                      });
}

}  // namespace

Setting flag_setting(std::string key, std::string value, std::string words, Setter set) {
  return {std::move(key), {std::move(value), std::move(words), true}, std::move(set)};
}

Setting timeout_setting(double seconds) {
  if (!std::isfinite(seconds) || seconds < 0)
    throw Error("--timeout must be a number of seconds, or 0 for none");
  return flag_setting("timeout", fmt::format("{:g}", seconds),
                      fmt::format("--timeout {:g}", seconds),
                      [seconds](Settings& settings) { settings.timeout = seconds; });
}

void BoardFlags::declare(CLI::App& app) {
  app.add_option("--ports", ports_,
                 "Boards: serial devices or socket://HOST:PORT (default: those on USB)")
      ->type_name("PORT");
  app.add_option("--baud", baud_, "The speed of their lines (default: 115200)")
      ->type_name("N")
      ->check(CLI::PositiveNumber);
  app.add_option("--pace", pace_,
                 "Pause so long after so many bytes, where firmware has no flow control")
      ->type_name("BYTES,SECONDS")
      ->delimiter(',')
      ->check(CLI::PositiveNumber);
}

std::vector<std::string> BoardFlags::take_paths() { return take_tests(ports_); }

void BoardFlags::add_to(Layer& layer) const {
  std::string words = "--ports";
  std::vector<std::string> ports;
  for (const std::string& port : ports_) {
    words += " " + shell_quote(port);
    ports.push_back(contains(port, "://") ? port : absolute_path(port));
  }
  if (!ports.empty()) {
    layer.push_back(flag_setting("ports", fmt::to_string(fmt::join(ports_, " ")), words,
                                 [ports](Settings& settings) { settings.board.ports = ports; }));
  }
  if (pace_) {
    const Pace pace{pace_->first, pace_->second};
    const std::string value = fmt::format("{},{}", pace.bytes, pace.seconds);
    layer.push_back(flag_setting("pace", value, "--pace " + value,
                                 [pace](Settings& settings) { settings.board.pace = pace; }));
  }
  if (baud_) {
    layer.push_back(
        flag_setting("baud", std::to_string(*baud_), fmt::format("--baud {}", *baud_),
                     [baud = *baud_](Settings& settings) { settings.board.baud = baud; }));
  }
}

void SettingFlags::declare(CLI::App& app) {
  app.add_option("--timeout", timeout_, "For each test (default: 300, and 30 on boards; 0 is none)")
      ->type_name("SECONDS")
      ->take_last();
  app.add_option("--tolerance", tolerance_, "How far a number or an audio sample may be off")
      ->type_name("X")
      ->take_last();
  app.add_option("--retries", retries_, "Run a failed test again, up to so many times")
      ->type_name("N")
      ->check(CLI::Range(std::size_t{0}, most_retries).description(""))
      ->take_last();
  add_repeatable(app, "--path", path_, "DIR", "Put this first on the tests' PATH");
  app.add_option("--bin", bin_, "The folder that holds the programs of command lists")
      ->type_name("DIR");
  app.add_option("--coffee-dir", coffee_, "What %CD stands for in command lists")->type_name("DIR");
  app.add_flag("--merge", merge_, "Read TAP from standard error too");
  boards_.declare(app);
  ddtt_.declare(app);
}

Layer SettingFlags::layer() const {
  Layer layer;
  std::vector<std::string> folders;
  std::vector<std::string> words;
  for (const std::string& folder : path_) {
    folders.push_back(folder_for("--path", folder));
    words.push_back("--path " + shell_quote(folder));
  }
  if (!folders.empty()) {
    layer.push_back(
        flag_setting("first on PATH", fmt::to_string(fmt::join(folders, ":")),
                     fmt::to_string(fmt::join(words, " ")),
                     [folders](Settings& settings) { settings.first_on_path = folders; }));
  }
  if (timeout_) layer.push_back(timeout_setting(*timeout_));
  if (const std::optional<double> bound = tolerance_) {
    if (!std::isfinite(*bound) || *bound < 0) throw Error("--tolerance must be a number from 0 up");
    layer.push_back(flag_setting(
        "tolerance", fmt::format("{{ abs = {} }}", *bound), fmt::format("--tolerance {}", *bound),
        [bound](Settings& settings) { settings.rules.tolerance.abs = bound; }));
  }
  if (retries_) {
    layer.push_back(
        flag_setting("retries", std::to_string(*retries_), fmt::format("--retries {}", *retries_),
                     [count = *retries_](Settings& settings) { settings.retries = count; }));
  }
  if (!bin_.empty()) layer.push_back(list_folder_setting("bin", bin_, &ListSettings::bin));
  if (!coffee_.empty())
    layer.push_back(list_folder_setting("coffee-dir", coffee_, &ListSettings::coffee));
  if (merge_)
    layer.push_back(flag_setting("merge", "true", "--merge",
                                 [](Settings& settings) { settings.merge = true; }));
  boards_.add_to(layer);
  std::ranges::move(ddtt_.layer(), std::back_inserter(layer));
  return layer;
}

}  // namespace assay::cli
