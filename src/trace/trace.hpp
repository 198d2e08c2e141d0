// Turns the calls of some processes into their Footprint.
#pragma once

#include <mutex>

#include "trace/caller.hpp"
#include "trace/calls.hpp"
#include "trace/path_log.hpp"

namespace assay {

// Many threads may use it.
class Trace {
 public:
  Trace(TraceScope scope, FileStates& states);

  // What the listener knows of a call, besides its arguments.
  struct Source {
    bool is_assay = false;      // the traced thread itself made it
    bool loses_rights = false;  // a setuid program would run without them
  };
  // `call` is null for one of another architecture.
  void see(const WatchedCall* call, const Caller& caller, Source source);
  void note_lost_call();

  Disturbance disturbance() const;

  // Later calls are not looked at.
  Footprint finish();

 private:
  void take(const WatchedCall& call, const Caller& caller);
  void take_path_call(const WatchedCall& call, const Caller& caller, const std::string& path);
  void take_execution(const WatchedCall& call, const Caller& caller);
  void take_socket_call(const WatchedCall& call, const Caller& caller);
  void open(const std::string& path, std::uint64_t flags);
  void open_special(PathNode& node, bool writes);
  void list(const std::string& path);
  void write(const std::string& path, bool follows, PathLog::Write kind);
  void move(const std::string& from, const std::string& to, bool has_flags);
  PathNode* find(const std::string& path, bool follows = true);
  void note_status_reader();
  void check_status_readers();
  void doubt(std::string_view deed);
  void disturb(std::string cause, bool is_lasting);
  void give_up(std::string_view deed);

  FileStates& states_;
  mutable std::mutex mutex_;
  std::optional<PathLog> log_;  // none once paths are no longer followed
  Footprint footprint_;
  bool is_finished_ = false;
  bool has_read_status_ = false;
  std::string commands_;  // of the processes that did
  Source source_;         // of the call at hand
  pid_t thread_ = 0;
};

}  // namespace assay
