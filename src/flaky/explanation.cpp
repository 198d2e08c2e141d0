#include "flaky/explanation.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "flaky/finding_view.hpp"
#include "flaky/laboratory.hpp"
#include "model/prerequisites.hpp"

namespace assay {
namespace {

// The subject's prerequisites run in every trial, so they are no suspects.
std::map<std::string, std::size_t> possible_suspects(const FlakyCase& flaky) {
  std::vector<bool> is_needed(flaky.tests.size());
  is_needed[flaky.subject] = true;
  choose_prerequisites(flaky.tests, is_needed);
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < flaky.tests.size(); ++i) {
    if (!is_needed[i]) places.emplace(label(flaky.tests[i]), i);
  }
  return places;
}

std::vector<std::size_t> places_of(std::span<const Test> tests,
                                   const std::map<std::string, std::size_t>& known) {
  std::vector<std::size_t> places;
  for (const Test& test : tests) {
    if (const auto found = known.find(label(test)); found != known.end())
      places.push_back(found->second);
  }
  return places;
}

}  // namespace

void explain_flaky(const FlakyCase& flaky) {
  const std::span<const Test> tests = flaky.tests;
  const std::string own = label(tests[flaky.subject]);
  const std::map<std::string, std::size_t> known = possible_suspects(flaky);
  Page page(STDOUT_FILENO);
  Suspects suspects;
  std::map<std::size_t, double> starts;
  if (const std::optional<Neighbours>& stored = flaky.neighbours) {
    suspects = {places_of(stored->before, known), places_of(stored->beside, known), true};
    starts[flaky.subject] = stored->starts.at(own);
    for (const std::size_t other : suspects.beside)
      starts[other] = stored->starts.at(label(tests[other]));
    page.line(fmt::format(
        "{} failed in run {}; by its end {} had started, and {} of those overlapped it", own,
        stored->run, count_of(suspects.before.size(), "other test"), suspects.beside.size()));
  } else {
    suspects.before = suspects.beside = places_of(tests, known);
    page.line(fmt::format("no stored run shows {} failing among other tests, so all {} are tried",
                          own, known.size()));
  }
  page.flush();
  Laboratory laboratory(tests, flaky.subject, std::move(starts), flaky.state_folder);
  const FlakyFinding finding = find_cause(
      suspects, flaky.tries, [&](const Trial& trial) { return laboratory.run(trial); },
      [&](const TrialCount& count) { draw_count(page, tests, count); });
  draw_finding(page, tests, flaky.subject, finding);
}

}  // namespace assay
