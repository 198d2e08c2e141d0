#include "report/group_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/result_view.hpp"
#include "report/visible.hpp"

namespace assay {
namespace {

constexpr std::size_t most_group_names = 30;

}  // namespace

bool GroupFolder::draws_briefly(Page& page, const Test& test, const Verdict& verdict) {
  const std::string& group = verdict.outcome.particulars->group;
  if (verdict.outcome.status != Status::fail || group.empty()) return false;
  const auto [first, is_new] = firsts_.try_emplace(group);
  if (is_new) {
    first->second = label(test);
    return false;
  }
  draw_headline(page, test, verdict.outcome);
  page.line(fmt::format("  (like {})", first->second), Ink::dim);
  draw_notes(page, verdict);
  return true;
}

void draw_group(Page& page, std::string_view title, std::span<const Test* const> tests,
                std::size_t most_names) {
  page.put(fmt::format("{} tests fail alike: ", tests.size()), Ink::red).line(title);
  std::string line;
  for (std::size_t i = 0; i <= std::min(tests.size() - 1, most_names); ++i) {
    const std::string name =
        i < most_names ? label(*tests[i]) : fmt::format("and {} more", tests.size() - i);
    if (!line.empty() &&
        detail_indent.size() + width_of(printable(line + name)) >= page.screen().width)
      page.put(detail_indent).line(trim_right(std::exchange(line, {})));
    line += name + "  ";
  }
  page.put(detail_indent).line(trim_right(line));
}

void draw_groups(Page& page, std::span<const Test> tests, std::span<const Outcome> outcomes) {
  std::map<std::string_view, std::vector<const Test*>> by_group;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    const std::string& group = outcomes[i].particulars->group;
    if (outcomes[i].status == Status::fail && !group.empty()) by_group[group].push_back(&tests[i]);
  }
  std::vector<std::vector<const Test*>> groups;
  for (auto& [group, members] : by_group) {
    if (members.size() > 1) groups.push_back(std::move(members));
  }
  std::ranges::sort(groups, {},
                    [](const auto& members) { return std::pair(members.size(), members.front()); });
  for (const std::vector<const Test*>& members : groups)
    draw_group(page, outcomes[members.front() - tests.data()].particulars->group_title, members,
               most_group_names);
  if (!groups.empty()) page.line();
}

}  // namespace assay
