// Checks one test's edits against the rest of its run and of the project.
#pragma once

#include "accept/edit.hpp"
#include "accept/file_users.hpp"

namespace assay {

// It looks at the project once, when it first needs to.
class ProjectChecks {
 public:
  // `results` are those of the run.
  ProjectChecks(std::span<const Result> results, std::string state_folder, bool force);

  // Throws the reason for a refusal.
  void require_harmless(const Result& result, const Plan& plan);

  // In a dry run the files do not show it.
  void note_accepted(const Result& result) { settled_[&result] = true; }

 private:
  void survey(const std::string& root);
  void require_same_rules(const Test& test) const;
  void require_sound_stages(const Test& test);
  void require_agreement(const Result& result, const FileEdit& edit, const Plan& plan);
  std::string objection_of(const JudgedTest& reader, const FileEdit& edit, const Plan& plan) const;

  std::span<const Result> results_;
  std::string state_folder_;
  bool force_;
  std::map<std::string, const Result*> in_run_;  // these three by label
  std::map<std::string, Test> today_;
  std::map<std::string, Status> last_status_;
  std::vector<const Result*> staged_failures_;
  std::map<const Result*, bool> settled_;
  std::optional<FileUsers> users_;
  std::string unknown_project_;  // why the other tests could not be listed
  // By a file and what it would hold. A thousand tests may want the same of it.
  std::map<std::pair<std::string, std::string>, std::string> objections_;
};

}  // namespace assay
