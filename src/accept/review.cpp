#include "accept/review.hpp"

#include <algorithm>

#include <unistd.h>

#include "accept/acceptor.hpp"
#include "report/result_view.hpp"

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

// It is still a difference: no crash, and not accepted since the run.
bool is_open(const Result* result) try {
  return can_accept(result->verdict) && !plan_edits(*result, AcceptAs::reference).edits.empty();
} catch (const Error&) {
  return true;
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
  for (std::size_t i = 0; i < open.size() && choice != Choice::quit; ++i) {
    page.line(fmt::format("[{}/{}]", i + 1, open.size()), Ink::dim);
    do {
      draw_result(page, open[i]->test, open[i]->verdict, choice == Choice::more);
      choice = ask(keyboard, page);
    } while (choice == Choice::more);
    if (choice == Choice::accept || choice == Choice::known_bug) {
      const AcceptAs as = choice == Choice::accept ? AcceptAs::reference : AcceptAs::known_bug;
      const std::optional<Status> status = acceptor.accept(*open[i], as);
      if (status) done.add(*status);
      all_done = all_done && status;
    }
    page.line();
  }
  page.line(fmt::format("{} accepted, {}, {} left", done[Status::pass],
                        count_of(done[Status::known_bug], "known bug"),
                        open.size() - done.total()));
  return all_done;
}

}  // namespace assay
