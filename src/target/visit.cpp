#include "target/visit.hpp"

#include <algorithm>
#include <csignal>

namespace assay {

Visit::~Visit() {
  leftovers_.run_folder = run_folder_;
  if (!leftovers_.command.exchange.folders.empty()) target_->discard(leftovers_);
}

Ending Visit::run(const Errand& errand, const Streams& streams, const Limits& limits) {
  Texts& folders = leftovers_.command.exchange.folders;
  for (const std::string& folder : errand.command.exchange.folders) {
    if (std::ranges::count(folders, folder) == 0) folders.push_back(folder);
  }
  try {
    if (!loss_) return target_->run(errand, streams, limits);
  } catch (const TargetLost& lost) {
    loss_ = lost;
  }
  return ending_of(SIGKILL);
}

KernelNews Visit::kernel_news() try {
  return target_->kernel_news();
} catch (const TargetLost& lost) {
  if (!loss_) loss_ = lost;
  return {};
}

}  // namespace assay
