#include "model/stages.hpp"

namespace assay {

void choose_earlier_stages(std::span<const Test> tests, std::vector<bool>& chosen) {
  choose_earlier_stages([&](std::size_t i) -> const Test& { return tests[i]; }, chosen);
}

void choose_earlier_stages(const std::function<const Test&(std::size_t)>& test_at,
                           std::vector<bool>& chosen) {
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> latest;
  const auto latest_of = [&](const Test& test) -> std::size_t& {
    return latest[{test.settings->suite, test.variant}];
  };
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const std::optional<std::size_t>& stage = test_at(i).settings->stage;
    if (stage && chosen[i]) latest_of(test_at(i)) = std::max(latest_of(test_at(i)), *stage);
  }
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const std::optional<std::size_t>& stage = test_at(i).settings->stage;
    if (stage && *stage < latest_of(test_at(i))) chosen[i] = true;
  }
}

std::vector<Test> with_earlier_stages(std::span<const Test> tests,
                                      const std::function<bool(const Test&)>& is_chosen) {
  std::vector<bool> chosen;
  for (const Test& test : tests) chosen.push_back(is_chosen(test));
  choose_earlier_stages(tests, chosen);
  std::vector<Test> result;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (chosen[i]) result.push_back(tests[i]);
  }
  return result;
}

}  // namespace assay
