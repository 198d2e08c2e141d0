// What a person watches while tests run.
#pragma once

#include "model/event.hpp"

namespace assay {

// The commands that run a failed test again, and accept its output. The second may give nothing.
struct NextSteps {
  std::function<std::string(const Test&)> rerun;
  std::function<std::string(const Test&, const Verdict&)> accept;
};

class RunReport {
 public:
  virtual ~RunReport() = default;

  virtual void on(const Event& event) = 0;

  // Others may print between this and the summary.
  virtual void end_of_tests() = 0;

  virtual void summarise(std::span<const Outcome> outcomes) = 0;
};

}  // namespace assay
