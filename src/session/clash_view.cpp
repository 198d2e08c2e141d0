#include "session/clash_view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::size_t most_clashes = 20;
constexpr std::size_t most_named = 6;

std::string some_of(Texts names) {
  const std::size_t others = names.size() - std::min(names.size(), most_named);
  names.resize(names.size() - others);
  return fmt::format("{}{}", fmt::join(names, ", "),
                     others == 0 ? "" : fmt::format(" and {} more", others));
}

// A trace does not tell apart the cases that share a process.
std::string name_of_process(const Test& test) {
  return test.as_case ? fmt::format("{} (or a case in its process)", label(test)) : label(test);
}

}  // namespace

void draw_races(Page& page, std::span<const Test> tests, std::span<const FileRace> races) {
  // One lock mends all the files that the same tests share.
  std::map<std::set<std::size_t>, std::vector<const FileRace*>> groups;
  for (const FileRace& race : races) groups[race.users].push_back(&race);
  std::size_t shown = 0;
  for (const auto& [users, group] : groups) {
    if (++shown > most_clashes) break;
    const FileRace& race = *group.front();
    const std::string writer = name_of_process(tests[race.writer]);
    const std::string other = name_of_process(tests[race.other]);
    Texts paths;
    for (const FileRace* each : group) paths.push_back(shown_path(each->path));
    page.put("race: ", Ink::yellow);
    page.line(
        race.both_write
            ? fmt::format("{} and {} overlapped, and both write {}", writer, other, some_of(paths))
            : fmt::format("{} and {} overlapped, and the first writes {}, which the second reads",
                          writer, other, some_of(paths)));
    Texts names;
    for (const std::size_t user : users) names.push_back(label(tests[user]));
    page.put(fmt::format("      to mend it, give {} the setting: ",
                         users.size() == 2 ? "both" : "each of " + some_of(names)),
             Ink::dim);
    page.line(locks_line(tests[race.writer], race.path));
  }
  if (groups.size() > most_clashes)
    page.line(fmt::format("and {} more races", groups.size() - most_clashes), Ink::dim);
}

void draw_litter(Page& page, std::span<const Test> tests,
                 const std::map<std::size_t, std::set<std::string>>& litter) {
  std::size_t shown = 0;
  for (const auto& [test, files] : litter) {
    if (++shown > most_clashes) break;
    Texts paths;
    for (const std::string& path : files) paths.push_back(shown_path(path));
    page.put("left behind: ", Ink::yellow)
        .line(fmt::format("{} leaves {}", name_of_process(tests[test]), some_of(paths)));
  }
  if (litter.size() > most_clashes)
    page.line(fmt::format("and {} more that leave files", litter.size() - most_clashes), Ink::dim);
}

}  // namespace assay
