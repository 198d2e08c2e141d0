// Gathers what is known of earlier runs, to decide which tests are affected.
#pragma once

#include "impact/assessment.hpp"

namespace assay {

class ImpactBasis {
 public:
  // Call it before there are threads, and after any build. What cannot be used gets a note.
  ImpactBasis(const std::string& state_folder, const std::string& root);
  ImpactBasis(const ImpactBasis&) = delete;
  ImpactBasis& operator=(const ImpactBasis&) = delete;

  // As assess() does.
  Assessment assess(std::span<const Test> tests, const std::vector<bool>& explains = {});

  // Spares a traced run from reading the files that have not changed.
  FileStates& primed_states();
  const RunSurroundings& surroundings() const { return now_; }
  const TraceRecord& record() const { return records_.back(); }
  // After a run has stored its traces. What points into the earlier record stays valid.
  void reload();

 private:
  FileStates states_;
  std::string state_folder_;
  std::deque<TraceRecord> records_{1};
  RunSurroundings now_;
  std::map<std::string, Status> not_passing_;
  std::string trouble_;  // why the record is not used
};

}  // namespace assay
