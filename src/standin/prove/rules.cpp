#include "standin/prove/rules.hpp"

#include <fmt/format.h>

#include "match/glob.hpp"
#include "model/diagnostic.hpp"
#include "standin/prove/yaml_tree.hpp"
#include "sys/command.hpp"
#include "sys/file.hpp"

namespace assay::prove {
namespace {

// A rule is a mapping with the one key `par` or `seq`, over a glob or a list of globs and rules.
YamlNode rule_of(std::string kind, std::vector<YamlNode> items) {
  return {.children = {YamlNode{.key = std::move(kind), .children = std::move(items)}}};
}

YamlNode rule_from_flags(std::span<const std::string> flags) {
  std::vector<YamlNode> items;
  for (const std::string& flag : flags) {
    std::string_view glob = flag;
    if (consume(glob, "par=")) {
      items.push_back({.text = std::string(glob)});
    } else if (consume(glob, "seq=")) {
      items.push_back(rule_of("seq", {{.text = std::string(glob)}}));
    } else {
      throw Error(fmt::format(R"(--rules takes par=GLOB or seq=GLOB, not "{}")", flag));
    }
  }
  return rule_of("par", std::move(items));
}

std::string rules_file() {
  for (const std::string& path :
       {env_value("HARNESS_RULESFILE").value_or("testrules.yml"), std::string("t/testrules.yml")}) {
    if (is_file(path)) return path;
  }
  return {};
}

class RuleReader {
 public:
  RuleReader(std::vector<std::string> tests, std::string file)
      : unplaced_(std::move(tests)), file_(std::move(file)) {}

  void place(const YamlNode& rule, const std::vector<Step>& steps) {
    if (rule.children.size() != 1 ||
        (rule.children[0].key != "par" && rule.children[0].key != "seq")) {
      throw Error(file_, rule.line, "", R"(a rule must have just one key, "par" or "seq")");
    }
    const YamlNode& body = rule.children[0];
    const std::string sequence = std::to_string(sequences_++);
    const auto next_steps = [&] {
      std::vector<Step> own = steps;
      if (body.key == "seq") own.push_back({sequence, stages_++});
      return own;
    };
    for (const YamlNode& item : body.children.empty() ? std::vector{body} : body.children) {
      if (!item.children.empty()) {
        place(item, next_steps());
        continue;
      }
      const Glob glob(item.text);
      std::erase_if(unplaced_, [&](const std::string& test) {
        if (!glob.matches(test)) return false;
        jobs_.push_back({test, {{{cpu_resource, 1}}, next_steps()}});
        return true;
      });
    }
  }

  std::vector<ScheduledFile> take() { return std::move(jobs_); }

 private:
  std::vector<std::string> unplaced_;
  std::string file_;
  std::vector<ScheduledFile> jobs_;
  std::size_t sequences_ = 0;
  std::size_t stages_ = 0;
};

}  // namespace

std::vector<ScheduledFile> schedule(std::vector<std::string> tests,
                                    std::span<const std::string> rule_flags) {
  const YamlNode everything{.text = "**"};
  const std::string file = rule_flags.empty() ? rules_file() : "";
  const YamlNode rule = !rule_flags.empty() ? rule_from_flags(rule_flags)
                        : file.empty()      ? rule_of("par", {everything})
                                            : read_yaml(file);
  RuleReader reader(std::move(tests), file);
  reader.place(rule_of("seq", {rule, everything}), {});
  return reader.take();
}

}  // namespace assay::prove
