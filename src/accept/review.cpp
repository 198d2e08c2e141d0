#include "accept/review.hpp"

#include <algorithm>

#include <unistd.h>

#include "accept/acceptor.hpp"
#include "diagnosis/grouping.hpp"
#include "report/group_view.hpp"
#include "report/result_view.hpp"

namespace assay {
namespace {

enum class Choice { accept, accept_group, known_bug, leave, more, quit };

Choice ask(const Keyboard& keyboard, Page& page, std::size_t alike) {
  constexpr char ctrl_c = 3;
  constexpr char ctrl_d = 4;
  const std::string group = alike > 1 ? fmt::format("accept the [g]roup of {}, ", alike) : "";
  page.put(fmt::format("[a]ccept, {}[k]nown bug, [l]eave, show [m]ore, [q]uit? ", group), Ink::bold)
      .flush();
  while (true) {
    const char key = lower(std::string(1, keyboard.next_key().value_or('q'))).front();
    const auto answer = [&](Choice choice, std::string_view word) {
      page.line(word);
      return choice;
    };
    // Enter means nothing, so that one typed after a letter does not answer for the next test.
    if (key == 'g' && alike > 1) return answer(Choice::accept_group, "accept the group");
    switch (key) {
      case 'a': return answer(Choice::accept, "accept");
      case 'k': return answer(Choice::known_bug, "known bug");
      case 'l':
      case 's':
      case 'n':
      case ' ': return answer(Choice::leave, "leave");
      case 'm': return answer(Choice::more, "more");
      case 'q':
      case ctrl_c:
      case ctrl_d: return answer(Choice::quit, "quit");
      default: break;
    }
  }
}

// It is still a difference: no crash, and not accepted since the run.
bool is_open(const Result* result) try {
  return can_accept(result->verdict) && !plan_edits(*result, AcceptAs::reference).edits.empty();
} catch (const Error&) {
  return true;
}

// The first, and those of the others that have the same changed lines.
std::vector<const Result*> group_of_first(std::span<const Result* const> results) {
  const std::string& group = results.front()->verdict.outcome.particulars->group;
  std::vector<const Result*> alike{results.front()};
  if (group.empty() || !has_only_changed_lines(results.front()->verdict)) return alike;
  std::ranges::copy_if(results.subspan(1), std::back_inserter(alike), [&](const Result* other) {
    return other->verdict.outcome.particulars->group == group;
  });
  return alike;
}

void draw_choice(Page& page, std::span<const Result* const> alike, bool more) {
  constexpr std::size_t most_names = 10;
  const Result& first = *alike.front();
  draw_result(page, first.test, first.verdict, more);
  if (alike.size() == 1) return;
  std::vector<const Test*> tests;
  for (const Result* result : alike) tests.push_back(&result->test);
  draw_group(page, first.verdict.outcome.particulars->group_title, tests,
             more ? SIZE_MAX : most_names);
}

}  // namespace

bool review(const LastRun& run, bool force, Page& page) {
  std::vector<const Result*> open;
  std::ranges::copy_if(run.failures, std::back_inserter(open), is_open);
  if (open.empty()) {
    page.line("nothing to review: the last run left no differences");
    return true;
  }
  if (isatty(STDIN_FILENO) == 0) {
    throw Error("review needs a terminal to ask on; without one, use `assay accept`");
  }
  const Keyboard keyboard;
  Acceptor acceptor(run.results, {run.state_folder, force}, page);
  Tally done;
  bool all_done = true;
  Choice choice = Choice::leave;
  const std::size_t total = open.size();
  while (!open.empty() && choice != Choice::quit) {
    page.line(fmt::format("[{}/{}]", total - open.size() + 1, total), Ink::dim);
    std::vector<const Result*> chosen = group_of_first(open);
    do {
      draw_choice(page, chosen, choice == Choice::more);
      choice = ask(keyboard, page, chosen.size());
    } while (choice == Choice::more);
    if (choice != Choice::accept_group) chosen.resize(1);
    for (const Result* result : chosen) {
      std::erase(open, result);
      if (choice == Choice::leave || choice == Choice::quit) break;
      const std::optional<Status> status = acceptor.accept(
          *result, choice == Choice::known_bug ? AcceptAs::known_bug : AcceptAs::reference);
      if (status) done.add(*status);
      all_done = all_done && status;
    }
    page.line();
  }
  page.line(fmt::format("{} accepted, {}, {} left", done[Status::pass],
                        count_of(done[Status::known_bug], "known bug"), total - done.total()));
  return all_done;
}

}  // namespace assay
