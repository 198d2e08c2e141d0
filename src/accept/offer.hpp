// Whether a report may suggest `assay accept` for a failure.
#pragma once

#include "accept/file_users.hpp"
#include "model/history.hpp"

namespace assay {

class AcceptOffers {
 public:
  AcceptOffers(std::span<const Test> tests, std::string state_folder)
      : tests_(tests), state_folder_(std::move(state_folder)) {}

  // Call it for each of those tests that has ended.
  void note(const Test& test, Status status);

  // False also if that depends on other tests, which need not have ended yet.
  bool would_accept(const Test& test, const Verdict& verdict);

 private:
  const FileUsers& users(const std::string& root);

  std::span<const Test> tests_;
  std::vector<const Test*> staged_failures_;
  std::string state_folder_;
  std::optional<FileUsers> users_;
};

}  // namespace assay
