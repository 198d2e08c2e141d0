// Makes outputs the references, or known bugs. The rules here hold for every format.
#pragma once

#include "accept/checks.hpp"
#include "accept/journal.hpp"

namespace assay {

struct AcceptOptions {
  std::string state_folder;
  bool force = false;
  bool dry_run = false;
};

class Acceptor {
 public:
  // `results` are all those of the run, among which other tests may share a reference.
  Acceptor(std::span<const Result> results, const AcceptOptions& options, Page& page);

  // Plans a failed test's edits, checks them, makes all of them or none, and lists them. Returns
  // the status that the test has from now on, or nothing after a refusal.
  std::optional<Status> accept(const Result& result, AcceptAs as);

  void refuse(const Result& result, std::string_view reason);

 private:
  void list(const Result& result, const Plan& plan, const std::vector<bool>& existed);

  bool dry_run_;
  Page& page_;
  ProjectChecks checks_;
  Journal journal_;
  std::set<std::string> changed_;  // tests that share a file have agreed on it
};

// Earlier stages first, since a later one is accepted only after them.
void sort_for_accepting(std::vector<const Result*>& failures);

}  // namespace assay
