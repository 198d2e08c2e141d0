// Follows paths as the kernel does, a name at a time, and keeps a node for each one that it passes.
#pragma once

#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "trace/path_node.hpp"

namespace assay {

// The limits of one trace.
inline constexpr std::size_t most_traced_paths = 100'000;
inline constexpr std::uint64_t most_traced_bytes = 16 * mebibyte;

class PathTree {
 public:
  using Nodes = std::unordered_map<std::string, PathNode>;

  // `on_turn` is told of each node that decides where a path leads: a link, a folder before `..`,
  // and one at which the path breaks off.
  PathTree(TraceScope scope, std::string root, std::function<void(PathNode&)> on_turn);

  // Its files in /proc are then those of /proc/self.
  void add_thread(pid_t thread);

  // The node at the end of an absolute path, as this thread would find it, which need not exist.
  // Null if the path leads nowhere. Throws Error past the limits, with a Footprint's doubt.
  PathNode* find(std::string_view path, bool follows, pid_t thread);

  const TraceScope& scope() const { return scope_; }
  Nodes& nodes() { return nodes_; }
  // As in a Footprint.
  const std::string& doubt() const { return doubt_; }
  // A path has left the project through `..`, and come back by the project's name.
  bool has_reentered() const { return has_reentered_; }

 private:
  PathNode& entry_of(PathNode& folder, std::string_view name);
  PathNode::Region region_of(const std::string& path, const PathNode& folder) const;

  PathNode* process_file(PathNode& proc, pid_t process, std::string& rest);

  TraceScope scope_;
  std::string root_;
  std::string doubt_;
  bool has_reentered_ = false;
  std::function<void(PathNode&)> on_turn_;
  Nodes nodes_;
  PathNode* top_;
  std::string key_;  // only spares allocations
  std::uint64_t bytes_ = 0;
  std::unordered_set<pid_t> threads_;
};

}  // namespace assay
