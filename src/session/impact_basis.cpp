#include "session/impact_basis.hpp"

#include <fmt/format.h>

#include "impact/record_file.hpp"
#include "report/page.hpp"
#include "store/history.hpp"
#include "sys/job_server.hpp"

namespace assay {

ImpactBasis::ImpactBasis(const std::string& state_folder, const std::string& root)
    : states_(root), state_folder_(state_folder) {
  try {
    records_.back() = load_record(state_folder, root);
    // An untraced run may have failed since.
    if (!record().tests.empty()) not_passing_ = History(state_folder).tests_not_passing();
  } catch (const Error& error) {
    records_.back() = {};
    trouble_ = error.what();
    note(fmt::format("{}; so no earlier trace counts, and every test is affected", trouble_));
  }
  for (const RunSurroundings& then : record().surroundings) states_.remember(then.program);
  hide_make();
  now_ = surroundings_now(root, states_);
}

Assessment ImpactBasis::assess(std::span<const Test> tests, const std::vector<bool>& explains) {
  Assessment assessment = assay::assess(tests, {record(), now_, states_, not_passing_}, explains);
  if (trouble_.empty()) return assessment;
  for (TestImpact& test : assessment.tests) test.reasons = {trouble_};
  return assessment;
}

void ImpactBasis::reload() try {
  records_.push_back(load_record(state_folder_, now_.root));
} catch (const Error&) {
  // The earlier one serves.
}

FileStates& ImpactBasis::primed_states() {
  for (const TracedInput& input : record().inputs) states_.remember(input);
  return states_;
}

}  // namespace assay
