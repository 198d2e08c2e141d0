#include "model/event.hpp"

namespace assay {

void add_event(RunResults& run, const Event& event, bool details) {
  run.outcomes.resize(run.tests.size());
  if (const auto* finished = std::get_if<TestFinished>(&event)) {
    run.outcomes[finished->index] = finished->verdict.outcome;
    if (details) run.keep_details(finished->index, finished->verdict);
  } else if (const auto* accepted = std::get_if<TestAccepted>(&event)) {
    run.outcomes[accepted->index] = accepted->verdict.outcome;
    run.details.erase(accepted->index);
  } else if (const auto* ended = std::get_if<RunEnded>(&event)) {
    run.info = ended->info;
  }
}

}  // namespace assay
