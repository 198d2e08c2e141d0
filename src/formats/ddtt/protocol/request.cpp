#include "formats/ddtt/protocol/request.hpp"

#include <fmt/format.h>

#include "formats/ddtt/language/value.hpp"
#include "model/text.hpp"
#include "sys/path.hpp"

namespace assay::ddtt {

std::string device_identity(const std::string& device) {
  return contains(device, "://") ? device : real_path(absolute_path(device));
}

std::vector<std::string> to_arguments(const Request& request) {
  std::vector<std::string> arguments{
      "file=" + request.file, "ledger=" + std::to_string(request.ledger), "root=" + request.root,
      "logs=" + request.log_folder, "max-log=" + std::to_string(request.max_log)};
  if (const auto& bound = request.tolerance.abs) arguments.push_back(fmt::format("abs={}", *bound));
  if (const auto& bound = request.tolerance.rel) arguments.push_back(fmt::format("rel={}", *bound));
  if (!request.ledger_file.empty()) arguments.push_back("ledger-file=" + request.ledger_file);
  if (!request.log_passes) arguments.emplace_back("no-log-passes");
  if (request.interactive) arguments.emplace_back("interactive");
  for (const std::string& folder : request.lib_path) arguments.push_back("lib=" + folder);
  arguments.push_back("devices=" + request.device_folder);
  for (const std::string& device : request.writable) arguments.push_back("writable=" + device);
  for (const auto& [keyword, value] : request.answers) {
    arguments.push_back("set=" + keyword);
    arguments.back().append("=").append(value);
  }
  return arguments;
}

Request request_from(std::span<char* const> arguments) {
  Request request;
  for (const std::string_view argument : arguments) {
    const std::string_view key = argument.substr(0, argument.find('='));
    std::string_view value = argument.substr(std::min(key.size() + 1, argument.size()));
    if (key == "file") request.file = value;
    if (key == "ledger") request.ledger = static_cast<int>(consume_number(value).value_or(-1));
    if (key == "ledger-file") request.ledger_file = value;
    if (key == "root") request.root = value;
    if (key == "logs") request.log_folder = value;
    if (key == "max-log") request.max_log = consume_number(value).value_or(0);
    if (key == "abs") request.tolerance.abs = real_of<double>(value);
    if (key == "rel") request.tolerance.rel = real_of<double>(value);
    if (key == "no-log-passes") request.log_passes = false;
    if (key == "interactive") request.interactive = true;
    if (key == "lib") request.lib_path.emplace_back(value);
    if (key == "devices") request.device_folder = value;
    if (key == "writable") request.writable.emplace_back(value);
    if (key == "set") {
      const std::size_t equals = value.find('=');
      request.answers.emplace(value.substr(0, equals), value.substr(equals + 1));
    }
  }
  return request;
}

}  // namespace assay::ddtt
