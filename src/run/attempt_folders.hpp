// A folder for each attempt, with a number for its name: the path of a Unix socket in {tmp} must be
// short.
#pragma once

#include <mutex>
#include <string>
#include <vector>

namespace assay {

class AttemptFolders {
 public:
  explicit AttemptFolders(std::string parent) : parent_(std::move(parent)) {}
  AttemptFolders(const AttemptFolders&) = delete;
  AttemptFolders& operator=(const AttemptFolders&) = delete;
  ~AttemptFolders();

  // A path that no other attempt gets. If the folder exists, it is empty.
  std::string take();
  // It stays if something is in it.
  void give_back(std::string folder, bool keep_scratch);

  // What {tmp} names within the folder.
  static constexpr std::string_view scratch = "tmp";

 private:
  std::string parent_;
  std::mutex mutex_;  // guards these
  std::size_t taken_ = 0;
  std::vector<std::string> empty_;  // to rename one takes a tenth of the time of making one
};

}  // namespace assay
