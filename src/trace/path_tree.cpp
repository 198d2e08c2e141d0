#include "trace/path_tree.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>

#include "model/diagnostic.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

using Region = PathNode::Region;

constexpr int most_links = 40;  // as in the kernel

// Empty after the last one.
std::string_view take_name(std::string_view& path) {
  path.remove_prefix(std::min(path.find_first_not_of('/'), path.size()));
  const std::string_view name = path.substr(0, path.find('/'));
  path.remove_prefix(name.size());
  return name;
}

// For an entry of /proc.
std::optional<pid_t> process_called(std::string_view name, pid_t thread) {
  if (name == "self" || name == "thread-self") return thread;
  const std::optional<std::uint64_t> number = consume_number(name);
  return number && name.empty() && *number <= INT_MAX ? std::optional(static_cast<pid_t>(*number))
                                                      : std::nullopt;
}

bool is_at_end(std::string_view path) {
  return path.find_first_not_of('/') == std::string_view::npos;
}

}  // namespace

PathTree::PathTree(TraceScope scope, std::string root, std::function<void(PathNode&)> on_turn)
    : scope_(std::move(scope)),
      root_(std::move(root)),
      on_turn_(std::move(on_turn)),
      top_(&nodes_["/"]) {
  top_->path = &nodes_.begin()->first;
  top_->parent = top_;
  nodes_.reserve(128);
  top_->first = top_->now = {.mode = S_IFDIR};
}

void PathTree::add_thread(pid_t thread) {
  if (threads_.size() < most_traced_paths) threads_.insert(thread);
}

PathNode::Region PathTree::region_of(const std::string& path, const PathNode& folder) const {
  if (folder.region == Region::plain && path == scope_.scratch) return Region::scratch;
  if (&folder == top_ && is_kernel_file(path)) return Region::kernel;
  if (folder.region != Region::scratch) return folder.region;
  if (*folder.path == scope_.views) return Region::view;
  return *folder.path == scope_.shared ? Region::shared : Region::scratch;
}

PathNode& PathTree::entry_of(PathNode& folder, std::string_view name) {
  key_.assign(*folder.path, 0, &folder == top_ ? 0 : std::string::npos).append("/").append(name);
  const auto [entry, is_new] = nodes_.try_emplace(key_);
  auto& [path, node] = *entry;
  if (is_new) {
    bytes_ += path.size();
    if (nodes_.size() > most_traced_paths || bytes_ > most_traced_bytes)
      throw Error(fmt::format("used more than {} paths, or {} of their names", most_traced_paths,
                              size_text(most_traced_bytes)));
    node.path = &path;
    node.parent = &folder;
    node.region = region_of(path, folder);
    node.is_own = folder.is_made();
  }
  // What another process does to any other is found out at the end.
  const bool is_lasting = node.region == Region::plain && !node.is_written && !folder.is_made();
  if (is_new || !is_lasting) {
    if (path.size() >= PATH_MAX) throw Error("used a path that is too long to follow");
    node.now = status_at(path);
    if (node.now.kind() == FileKind::link) node.link = link_target(path);
  }
  if (is_new) node.first = node.now;
  return node;
}

// For what follows /proc/PID. If that starts with a link to a file elsewhere, such as fd/3, `rest`
// becomes the path from there, and the result is the top. Null for a pipe and the like.
PathNode* PathTree::process_file(PathNode& proc, pid_t process, std::string& rest) {
  std::string_view path = rest;
  std::string name(take_name(path));
  if (name == ".." || (process != getpid() && !threads_.contains(process))) {
    doubt_ = "looked into a process that it had not started";
    return nullptr;
  }
  if (name == "task" && !is_at_end(path)) {
    take_name(path);
    name = take_name(path);
  }
  const bool is_numbered_link = (name == "fd" || name == "map_files") && !is_at_end(path);
  if (is_numbered_link) name = join(name, take_name(path));
  if (is_numbered_link || name == "cwd" || name == "root" || name == "exe") {
    const std::string target = link_target(fmt::format("/proc/{}/{}", process, name));
    rest = target + std::string(path);
    return target.starts_with('/') ? top_ : nullptr;
  }
  if (name == "net") doubt_ = "used the network";
  rest.clear();
  return &entry_of(proc, name.empty() ? "self" : "self/" + name);
}

PathNode* PathTree::find(std::string_view path, bool follows, pid_t thread) {
  std::string turned;  // holds `path` after a link
  PathNode* node = top_;
  bool has_left = false;
  for (int links = 0; !is_at_end(path) && links <= most_links;) {
    if (node->now.kind() != FileKind::folder) {
      on_turn_(*node);
      return nullptr;
    }
    const std::string_view name = take_name(path);
    if (name == ".") continue;
    if (name == "..") {
      on_turn_(*node);
      has_left = has_left || *node->path == root_;
      node = node->parent;
    } else if (const auto process = node->region == Region::kernel && *node->path == "/proc"
                                        ? process_called(name, thread)
                                        : std::nullopt) {
      turned = std::string(path);
      node = process_file(*node, *process, turned);
      if (node == nullptr) return nullptr;
      path = turned;
      ++links;
    } else {
      node = &entry_of(*node, name);
      has_reentered_ = has_reentered_ || (has_left && *node->path == root_);
      if (node->now.kind() != FileKind::link || (!follows && is_at_end(path))) continue;
      on_turn_(*node);
      turned = node->link + "/" + std::string(path);
      path = turned;
      node = node->link.starts_with('/') ? top_ : node->parent;
      ++links;
    }
  }
  return is_at_end(path) ? node : nullptr;
}

}  // namespace assay
