// One attempt's use of a target. It keeps what went wrong there, for the runner to judge.
#pragma once

#include <memory>

#include "target/target.hpp"

namespace assay {

class Visit {
 public:
  Visit(std::shared_ptr<Target> target, std::string run_folder)
      : target_(std::move(target)), run_folder_(std::move(run_folder)) {}
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit();

  // Once the target is lost, every process seems to have been killed.
  Ending run(const Errand& errand, const Streams& streams, const Limits& limits);

  KernelNews kernel_news();

  const std::optional<TargetLost>& loss() const { return loss_; }
  const std::shared_ptr<Target>& target() const { return target_; }
  const std::string& run_folder() const { return run_folder_; }

 private:
  std::shared_ptr<Target> target_;
  std::string run_folder_;
  Errand leftovers_;
  std::optional<TargetLost> loss_;
};

}  // namespace assay
