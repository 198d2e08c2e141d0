// Puts edits in place, all or none, and keeps what they replace for `assay accept --undo`.
#pragma once

#include "accept/edit.hpp"
#include "report/page.hpp"
#include "sys/file.hpp"

namespace assay {

// One for each command. Its first commit makes the earlier command's edits final.
class Journal {
 public:
  explicit Journal(std::string state_folder) : state_folder_(std::move(state_folder)) {}

  // `last_check` is called when nothing is left to do but to rename. If this throws, the files are
  // as they were.
  void commit(const Test& test, std::span<const FileEdit> edits,
              const std::function<void()>& last_check);

 private:
  void open();

  std::string state_folder_;
  std::string folder_;
  std::optional<TemporaryFolder> substitute_;  // for a state folder that cannot be written
  std::size_t entries_ = 0;
};

// Lists what it does. False if it had to leave some test's files as they are.
bool undo_last_accept(const std::string& state_folder, bool dry_run, Page& page);

}  // namespace assay
