#include "store/state_folder.hpp"

#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "model/diagnostic.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::string_view results_name = "results";

std::string run_path(const std::string& state_folder, std::uint64_t number) {
  return fmt::format("{}/runs/{}", state_folder, number);
}

// Newest first.
std::vector<std::uint64_t> run_numbers(const std::string& state_folder) {
  std::vector<std::uint64_t> numbers;
  const std::string runs = join(state_folder, "runs");
  if (!is_folder(runs)) return numbers;
  for (const FolderEntry& entry : list_folder(runs)) {
    std::string_view name = entry.name;
    if (const auto number = consume_number(name); number && name.empty())
      numbers.push_back(*number);
  }
  std::ranges::sort(numbers, std::greater{});
  return numbers;
}

// A folder without a results file is not assay's, and one whose file is locked is in use.
void remove_if_ended(const std::string& run) try {
  const Fd results = open_if_present(join(run, results_name));
  if (results && flock(results.get(), LOCK_EX | LOCK_NB) == 0) remove_tree(run);
} catch (const Error&) {
  // Another user's: leave it.
}

}  // namespace

RunFolder::RunFolder(const std::string& state_folder) {
  try {
    create_in(state_folder);
  } catch (const Error& error) {
    warning_ = fmt::format("{}; this run will not be stored", error.what());
    path_ = absolute_path((std::filesystem::temp_directory_path() / "assay-XXXXXX").string());
    if (mkdtemp(path_.data()) == nullptr) throw_errno("make the folder", path_);
    temporary_ = true;
  }
}

RunFolder::~RunFolder() {
  if (pruning_.valid()) pruning_.wait();
  if (temporary_) remove_tree(path_);
}

void RunFolder::create_in(const std::string& state_folder) {
  make_folders(state_folder);
  // In a folder that holds other things, this file would hide those from git too.
  if (list_folder(state_folder).empty()) {
    write_all(create_file(join(state_folder, ".gitignore")).get(), "*\n");
  }
  make_folders(join(state_folder, "runs"));
  const std::vector<std::uint64_t> numbers = run_numbers(state_folder);
  pruning_ = std::async([state_folder, numbers] {
    for (std::size_t i = kept_runs - 1; i < numbers.size(); ++i) {
      remove_if_ended(run_path(state_folder, numbers[i]));
    }
  });
  for (std::uint64_t number = numbers.empty() ? 1 : numbers.front() + 1;; ++number) {
    path_ = run_path(state_folder, number);
    if (mkdir(path_.c_str(), 0777) == 0) break;
    if (errno != EEXIST) throw_errno("make the folder", shown_path(path_));
  }
  results_ = create_file(join(path_, results_name));
  flock(results_.get(), LOCK_SH);
}

std::vector<std::string> stored_runs(const std::string& state_folder) {
  std::vector<std::string> files;
  for (const std::uint64_t number : run_numbers(state_folder)) {
    std::string file = join(run_path(state_folder, number), results_name);
    if (exists(file)) files.push_back(std::move(file));
  }
  return files;
}

}  // namespace assay
