#include "store/state_folder.hpp"

#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>

#include "model/diagnostic.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

std::string run_path(const std::string& state_folder, std::uint64_t number) {
  return fmt::format("{}/runs/{}", state_folder, number);
}

// A folder without this file is not assay's.
std::string lock_path(const std::string& state_folder, std::uint64_t number) {
  return join(run_path(state_folder, number), "lock");
}

}  // namespace

RunFolder::RunFolder(const std::string& state_folder, std::uint64_t last_number, std::size_t kept) {
  try {
    create_in(state_folder, last_number, kept);
  } catch (const Error& error) {
    warning_ = error.what();
    path_ = make_temporary_folder();
    temporary_ = true;
  }
}

RunFolder::~RunFolder() {
  if (pruning_.valid()) pruning_.wait();
  if (temporary_) remove_tree(path_);
}

void RunFolder::create_in(const std::string& state_folder, std::uint64_t last_number,
                          std::size_t kept) {
  const std::vector<std::uint64_t> numbers = runs_with_outputs(state_folder);
  pruning_ = std::async([state_folder, numbers, kept] {
    for (std::size_t i = kept - 1; i < numbers.size(); ++i) {
      if (!is_running(state_folder, numbers[i])) remove_tree(run_path(state_folder, numbers[i]));
    }
  });
  std::uint64_t number = 0;
  std::tie(number, path_) = make_numbered_folder(join(state_folder, "runs"), last_number);
  lock_ = create_file(lock_path(state_folder, number));
  flock(lock_.get(), LOCK_EX);
  number_ = number;
}

std::vector<std::uint64_t> runs_with_outputs(const std::string& state_folder) {
  std::vector<std::uint64_t> numbers = numbered_entries(join(state_folder, "runs"));
  std::erase_if(numbers, [&](std::uint64_t run) { return !exists(lock_path(state_folder, run)); });
  return numbers;
}

bool is_running(const std::string& state_folder, std::uint64_t run) try {
  const Fd lock = open_if_present(lock_path(state_folder, run));
  return lock && flock(lock.get(), LOCK_SH | LOCK_NB) != 0;
} catch (const Error&) {
  return true;  // another user's: leave it
}

}  // namespace assay
