// A YAML file as a tree of strings, for prove's state and rules files.
#pragma once

#include <string>
#include <vector>

namespace assay::prove {

struct YamlNode {
  std::string key;  // if its parent is a mapping
  std::string text;
  std::vector<YamlNode> children;
  std::size_t line = 0;
};

// Throws Error with the file and the line.
YamlNode read_yaml(const std::string& path);

}  // namespace assay::prove
