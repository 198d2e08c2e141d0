#include "standin/prove/yaml_tree.hpp"

#include <yaml.h>

#include <memory>
#include <optional>
#include <utility>

#include "model/diagnostic.hpp"
#include "sys/file.hpp"

namespace assay::prove {

YamlNode read_yaml(const std::string& path) {
  constexpr std::size_t deepest = 100;
  const std::string text = read_file(path);
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  const std::unique_ptr<yaml_parser_t, void (*)(yaml_parser_t*)> owner(&parser, yaml_parser_delete);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(text.data()),
                               text.size());
  struct Open {
    YamlNode node;
    bool mapping = false;
    std::optional<std::string> key;  // that waits for its value
  };
  std::vector<Open> open(1);
  const auto add = [&](YamlNode node) {
    Open& parent = open.back();
    if (parent.mapping && !parent.key) {
      parent.key = std::move(node.text);
      return;
    }
    node.key = std::exchange(parent.key, std::nullopt).value_or("");
    parent.node.children.push_back(std::move(node));
  };
  for (yaml_event_type_t type = YAML_NO_EVENT; type != YAML_STREAM_END_EVENT;) {
    yaml_event_t event;
    if (yaml_parser_parse(&parser, &event) == 0) {
      throw Error(path, parser.problem_mark.line + 1, "", parser.problem);
    }
    type = event.type;
    YamlNode node{.line = event.start_mark.line + 1};
    if (type == YAML_SCALAR_EVENT) node.text = reinterpret_cast<char*>(event.data.scalar.value);
    yaml_event_delete(&event);
    if (type == YAML_SCALAR_EVENT) {
      add(std::move(node));
    } else if (type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT) {
      if (open.size() > deepest) throw Error(path, node.line, "", "nested too deeply");
      open.push_back({std::move(node), type == YAML_MAPPING_START_EVENT});
    } else if (type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT) {
      YamlNode closed = std::move(open.back().node);
      open.pop_back();
      add(std::move(closed));
    }
  }
  std::vector<YamlNode>& documents = open.front().node.children;
  return documents.empty() ? YamlNode{} : std::move(documents.front());
}

}  // namespace assay::prove
