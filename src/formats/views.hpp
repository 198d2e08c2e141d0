// The private views of a run. Tests take turns in them, so that few copies are made.
#pragma once

#include <list>
#include <mutex>

#include "model/test.hpp"
#include "sys/folder_view.hpp"
#include "sys/process.hpp"

namespace assay {

class Views {
 public:
  // The views go below `folder`, and never hold a copy of the `left_out` paths.
  Views(std::string folder, std::vector<std::string> left_out)
      : folder_(std::move(folder)), left_out_(std::move(left_out)) {}
  ~Views();

  class Lease {
   public:
    // Moves the command from its working folder to a view of that.
    Lease(Views& views, const Test& test, Command& command, std::string_view hidden_prefix = {});
    ~Lease();

    // Only then is the view used again, and not if a process is left that could still write there.
    void ended(const Ending& ending) { reusable_ = !ending.left_processes; }

   private:
    Views& views_;
    std::string key_;
    std::unique_ptr<FolderView> view_;
    bool reusable_ = false;
  };

 private:
  std::string folder_;
  std::vector<std::string> left_out_;
  std::mutex mutex_;
  std::size_t made_ = 0;
  std::list<std::pair<std::string, std::unique_ptr<FolderView>>> idle_;
};

}  // namespace assay
