// Tells which files change below some folders.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "sys/fd.hpp"

namespace assay {

// It leaves out what is hidden, and editors' backups. Paths are absolute.
class TreeWatch {
 public:
  TreeWatch(std::vector<std::string> folders, std::vector<std::string> left_out);

  // Readable when there may be changes.
  int fd() const { return events_.get(); }

  // Since the last call. If the kernel lost some, the watched folders themselves.
  std::set<std::string> take_changes();

 private:
  bool is_left_out(const std::string& path) const;
  void add(const std::string& folder);

  std::vector<std::string> tops_;
  std::vector<std::string> left_out_;
  Fd events_;
  std::map<int, std::string> folders_;
};

}  // namespace assay
