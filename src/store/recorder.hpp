// Stores a run as it goes. Whatever is wrong with the store costs a warning, and never the run.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include <deque>
#include "model/event.hpp"
#include "model/history.hpp"
#include "store/rows.hpp"
#include "store/state_folder.hpp"

namespace assay {

class Recorder {
 public:
  // `revision` is called once, on another thread, so that no test waits for it.
  Recorder(std::string state_folder, const Retention& retention, const RunResults& run,
           std::function<Revision()> revision, Warn warn);
  ~Recorder();

  RunFolder& folder() { return *folder_; }
  bool stores() const { return stores_; }                 // as far as was known at the start
  std::span<const Past> pasts() const { return pasts_; }  // parallel to the tests

  void on(const Event& event);

  // Writes what is left, and returns the run as it is stored.
  RunInfo finish(RunState state, double seconds);

 private:
  // Of the outcome, only what the columns need: all results of a fast run may wait here at once.
  struct Pending {
    std::size_t index = 0;
    Status status = Status::not_run;
    Cost cost;
    bool was_accepted = false;
    double started = 0;
    double seconds = 0;
    std::uint64_t checks = 0;
    std::string node;
    std::vector<Recording> recordings;
    std::string detail;
  };

  std::uint64_t read_pasts();
  void serve(const std::function<Revision()>& revision);
  void write(const std::deque<Pending>& results, const RunInfo& info);
  void write_plan(std::vector<std::uint64_t>& ids);
  void prune();
  std::string trouble(const Error& error);

  std::string state_folder_;
  Retention retention_;
  std::span<const Test> tests_;
  std::string shard_;
  std::vector<Past> pasts_;
  std::optional<RunFolder> folder_;
  Warn warn_;
  bool stores_ = true;

  // Only the writing thread uses these.
  std::optional<Database> database_;
  std::vector<std::uint64_t> ids_;  // empty until the plan is stored
  std::string problem_;

  std::mutex mutex_;  // guards these
  RunInfo info_;
  std::deque<Pending> pending_;
  std::condition_variable ended_;

  std::jthread writer_;
};

}  // namespace assay
