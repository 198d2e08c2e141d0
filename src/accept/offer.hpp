// Whether a report may suggest `assay accept` for a failure.
#pragma once

#include "accept/file_users.hpp"
#include "model/history.hpp"

namespace assay {

class AcceptOffers {
 public:
  // `run` may still be going on.
  AcceptOffers(const RunResults& run, std::string state_folder)
      : run_(run), state_folder_(std::move(state_folder)) {}

  // False also if that depends on other tests, which need not have ended yet.
  bool would_accept(const Test& test, const Verdict& verdict);

 private:
  const FileUsers& users(const std::string& root);

  const RunResults& run_;
  std::string state_folder_;
  std::optional<FileUsers> users_;
};

}  // namespace assay
