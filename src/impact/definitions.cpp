#include "impact/definitions.hpp"

#include <unordered_map>

#include "baseline/baselines.hpp"
#include "model/fields.hpp"
#include "model/prerequisites.hpp"
#include "trace/file_states.hpp"

namespace assay {
namespace {

void strip_root(nlohmann::json& tree, std::string_view root) {
  if (tree.is_string()) tree = without_root(tree.get_ref<const std::string&>(), root);
  if (!tree.is_structured()) return;
  for (nlohmann::json& member : tree) strip_root(member, root);
}

std::string portable(nlohmann::json tree, std::string_view root) {
  strip_root(tree, root);
  return to_cbor(tree);
}

class Summary {
 public:
  Summary& add(std::string_view text) {
    bytes_.append(std::to_string(text.size())).append(" ").append(text);
    return *this;
  }
  Summary& add(const Digest& digest) {
    return add({reinterpret_cast<const char*>(&digest), sizeof digest});
  }
  Digest digest() const { return digest_of(bytes_); }

 private:
  std::string bytes_;
};

Digest digest_of_settings(const Settings& settings) {
  return Summary()
      .add(portable(settings.values, settings.root))
      .add(settings.suite)
      .add(settings.problem ? settings.problem->message : "")
      .digest();
}

void add_entry(const Test& test, Summary& summary) {
  const std::string& root = test.settings->root;
  const std::string& text = test.entry->text;
  // The recipe of a build folder's test is CBOR, in which a text has its length before it.
  const bool is_recipe = test.ties && contains(text, root);
  summary.add(is_recipe ? portable(nlohmann::json::from_cbor(text, true, false), root)
                        : without_root(text, root));
  summary.add(without_root(test.entry->file, root));
}

// For each test with a stage, the labels of all at earlier stages.
std::vector<Digest> earlier_stages(std::span<const Test> tests) {
  std::vector<Digest> digests(tests.size());
  for (const auto& [key, stages] : staged_tests(tests)) {
    Digest earlier;
    for (const auto& [stage, members] : stages) {
      Summary next;
      next.add(earlier);
      for (const std::size_t index : members) {
        digests[index] = earlier;
        next.add(label(tests[index]));
      }
      earlier = next.digest();
    }
  }
  return digests;
}

}  // namespace

StagedTests staged_tests(std::span<const Test> tests) {
  StagedTests staged;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (const auto& stage = tests[i].settings->stage)
      staged[stage_key(tests[i])][*stage].push_back(i);
  }
  return staged;
}

std::vector<Digest> definitions_of(std::span<const Test> tests) {
  const Baselines baselines(tests, [](std::string_view /*warning*/) {});
  const TiedTests tied(tests);
  std::unordered_map<const Settings*, Digest> of_settings;
  std::vector<Digest> digests = earlier_stages(tests);
  for (std::size_t i = 0; i < tests.size(); ++i) {
    const Test& test = tests[i];
    const auto [settings, is_new] = of_settings.try_emplace(test.settings.get());
    if (is_new) settings->second = digest_of_settings(*test.settings);
    Summary summary;
    summary.add(digests[i]).add(settings->second).add(test.format);
    summary.add(baselines.about(test).line != nullptr ? "known" : "");
    if (test.entry) add_entry(test, summary);
    if (const ProgramCase* own = test.as_case.get()) {
      summary.add(own->framework).add(own->name).add(own->disabled ? "disabled" : "");
      for (const std::string& word : own->singling) summary.add(word);
    }
    for (const std::size_t other : tied.of(i, &Ties::relies_on)) summary.add(label(tests[other]));
    digests[i] = summary.digest();
  }
  return digests;
}

std::string bytes_of(const Settings& settings) { return to_cbor(settings.values); }

}  // namespace assay
