// What assay asks of the script host, and its form as the host's arguments.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/settings.hpp"

namespace assay::ddtt {

// Paths are absolute.
struct Request {
  int ledger = -1;
  std::string ledger_file;  // if given, the host makes a ledger of its own, and saves it there
  std::string file;
  std::string root;
  std::string log_folder;  // empty: only check the file
  std::uint64_t max_log = 0;
  Tolerance tolerance;
  bool log_passes = true;
  bool interactive = false;
  std::vector<std::string> lib_path;
  std::string device_folder;
  std::vector<std::string> writable;
  std::map<std::string, std::string> answers;  // for RESPONSE, by lower-case keyword
};

// As `writable` holds it: a URL as it is, and a path with every link resolved.
std::string device_identity(const std::string& device);

std::vector<std::string> to_arguments(const Request& request);
Request request_from(std::span<char* const> arguments);

}  // namespace assay::ddtt
