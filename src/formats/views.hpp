// The private views of a run. Tests take turns in them, so that few copies are made.
#pragma once

#include <atomic>
#include <list>
#include <mutex>

#include "formats/format.hpp"
#include "sys/folder_view.hpp"
#include "sys/process.hpp"
#include "sys/roster.hpp"

namespace assay {

class Views {
 public:
  // The views go below `folder`, and never hold a copy of the `left_out` paths. If `shared`, other
  // machines run tests in the same folders, and what those change goes unnoticed here.
  Views(std::string folder, std::vector<std::string> left_out, bool shared)
      : folder_(std::move(folder)), left_out_(std::move(left_out)), shared_(shared) {}
  ~Views();

  const std::string& folder() const { return folder_; }

  class Lease {
   public:
    // Moves the command from its working folder to a view of that. A target makes its own.
    Lease(const Attempt& attempt, const Test& test, Command& command,
          std::string_view hidden_prefix = {});
    ~Lease();

    // Only then is the view used again, and not if a process is left that could still write there.
    void ended(const Ending& ending);

   private:
    Views& views_;
    std::string key_;
    std::unique_ptr<FolderView> view_;
    std::vector<pid_t> orphans_before_ = children_of_first_thread();
    bool reusable_ = false;
  };

 private:
  std::unique_ptr<FolderView> take_idle(const std::string& key);

  std::string folder_;
  std::vector<std::string> left_out_;
  bool shared_;
  std::mutex mutex_;
  std::atomic<std::size_t> made_ = 0;
  std::list<std::pair<std::string, std::unique_ptr<FolderView>>> idle_;
};

}  // namespace assay
