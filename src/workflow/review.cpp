#include "workflow/review.hpp"

#include <unistd.h>

#include "report/result_view.hpp"
#include "workflow/accept.hpp"

namespace assay {
namespace {

enum class Choice { accept, known_bug, leave, more, quit };

Choice ask(const Keyboard& keyboard, Page& page) {
  constexpr char ctrl_c = 3;
  constexpr char ctrl_d = 4;
  page.put("[a]ccept, [k]nown bug, [l]eave, show [m]ore, [q]uit? ", Ink::bold).flush();
  while (true) {
    const char key = lower(std::string(1, keyboard.next_key().value_or('q'))).front();
    const auto answer = [&](Choice choice, std::string_view word) {
      page.line(word);
      return choice;
    };
    // Enter means nothing, so that one typed after a letter does not answer for the next test.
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

// The failures that are still differences: not crashes, and not accepted since the run.
std::vector<const Result*> open_differences(const LastRun& run) {
  std::vector<const Result*> open;
  for (const Decision& decision : decide(run.failures, {}, AcceptAs::reference)) {
    const bool settled = decision.refusal.empty() && decision.plan.changes.empty();
    if (can_accept(decision.result->verdict) && !settled) open.push_back(decision.result);
  }
  return open;
}

}  // namespace

bool review(const LastRun& run, Page& page) {
  const std::vector<const Result*> open = open_differences(run);
  if (open.empty()) {
    page.line("nothing to review: the last run left no differences");
    return true;
  }
  if (isatty(STDIN_FILENO) == 0) {
    throw Error("review needs a terminal to ask on; without one, use `assay accept`");
  }
  const Keyboard keyboard;
  std::map<Choice, std::size_t> done;
  bool all_done = true;
  Choice choice = Choice::leave;
  for (std::size_t i = 0; i < open.size() && choice != Choice::quit; ++i) {
    page.line(fmt::format("[{}/{}]", i + 1, open.size()), Ink::dim);
    do {
      draw_result(page, open[i]->test, open[i]->verdict, choice == Choice::more);
      choice = ask(keyboard, page);
    } while (choice == Choice::more);
    if (choice == Choice::accept || choice == Choice::known_bug) {
      const AcceptAs as = choice == Choice::accept ? AcceptAs::reference : AcceptAs::known_bug;
      std::vector<Decision> decisions = decide({&open[i], 1}, run.results, as);
      const bool made = carry_out(decisions, false, page);
      done[choice] += made ? 1 : 0;
      all_done = all_done && made;
    }
    page.line();
  }
  page.line(fmt::format("{} accepted, {}, {} left", done[Choice::accept],
                        count_of(done[Choice::known_bug], "known bug"),
                        open.size() - done[Choice::accept] - done[Choice::known_bug]));
  return all_done;
}

}  // namespace assay
