// Keeps the books on what traced processes do with paths, and tells their inputs from their own
// work.
//
// A call is seen before the kernel acts on it, so the state of a file can still be had, but whether
// the call will succeed is not known. So a write counts only if the file has changed by then.
#pragma once

#include "trace/path_tree.hpp"

namespace assay {

// Its functions throw Error, with a Footprint's doubt, if it cannot go on.
class PathLog {
 public:
  PathLog(TraceScope scope, FileStates& states);
  PathLog(const PathLog&) = delete;
  PathLog& operator=(const PathLog&) = delete;

  PathTree& tree() { return tree_; }

  void look(PathNode& node);
  void read(PathNode& node);
  void list(PathNode& node);
  void link(PathNode& node);  // it gets a further name

  enum class Write : std::uint8_t {
    make,     // only if it is absent
    replace,  // whatever is there
    append,   // without reading it
    update,
    remove,
  };
  void write(PathNode& node, Write kind, bool by_assay);

  // Adds the inputs and the written files, and a doubt if an input has changed meanwhile.
  void sum_up(Footprint& footprint);

 private:
  PathNode* original_of(const PathNode& copy);
  void pin(PathNode& node);
  void note_unsteady(const PathNode& node);
  void check_unwritten(PathNode& node);
  std::string name_of(const PathNode& node) const;
  void add_inputs(PathNode& node, Footprint& footprint);
  void add_write(const PathNode& node, Footprint& footprint) const;

  FileStates& states_;
  PathTree tree_;
  const std::int64_t started_ = file_clock_now();
  std::string unsteady_;  // the first path that something else changed
};

}  // namespace assay
