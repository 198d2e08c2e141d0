#include "trace/path_log.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sys/path.hpp"

namespace assay {
namespace {

using Region = PathNode::Region;

// The processes have put something else in its place.
bool has_new_content(const PathNode& node) {
  return node.is_own || (node.is_replaced && !node.now.is_same_as(node.first));
}

bool is_of_system(std::string_view path) {
  return path.starts_with("/usr/") || path.starts_with("/etc/") || path == "/lib" ||
         path == "/lib64" || path == "/bin";
}

// The next run would find what this one left, as this one found the work of the last.
bool is_earlier_output(const PathNode& node) {
  return node.is_replaced && !node.is_opened && node.first.kind() == FileKind::file &&
         node.now.mode == node.first.mode && (node.now.size == 0) == (node.first.size == 0);
}

}  // namespace

PathLog::PathLog(TraceScope scope, FileStates& states)
    : states_(states),
      tree_(std::move(scope), states.root(), [this](PathNode& node) { look(node); }) {}

// Null if it has none.
PathNode* PathLog::original_of(const PathNode& copy) {
  if (copy.region != Region::view) return nullptr;
  const std::size_t start = copy.path->find('/', tree_.scope().views.size() + 1);
  PathNode* original =
      start == std::string::npos ? nullptr : tree_.find(copy.path->substr(start), true, 0);
  if (original == nullptr || original->is_private()) return nullptr;
  original->is_copy = true;
  return original;
}

void PathLog::note_unsteady(const PathNode& node) {
  if (unsteady_.empty()) unsteady_ = *node.path;
}

// Takes its state now, since it is about to change, or could do so unnoticed.
void PathLog::pin(PathNode& node) {
  if (node.state || node.region == Region::shared) return;
  node.state = states_.of(Aspect::entry, *node.path, node.first);
  const FileKind kind = node.first.kind();
  if ((kind == FileKind::file || kind == FileKind::link) && node.region == Region::plain &&
      !status_at(*node.path).is_same_as(node.first))
    note_unsteady(node);
}

// Even a look makes its content an input: Python and make go by a file's time, and never open it.
void PathLog::look(PathNode& node) {
  if (PathNode* original = original_of(node)) return look(*original);
  if (node.is_private() || has_new_content(node) || node.parent == &node ||
      (node.region == Region::kernel && is_within(*node.path, "/proc/self")))
    return;
  node.is_needed = true;
  if (node.first.is_fresh || node.is_written) pin(node);
}

void PathLog::read(PathNode& node) {
  look(node);
  node.is_opened = node.is_opened || !has_new_content(node);
}

void PathLog::link(PathNode& node) {
  read(node);
  node.is_linked = true;
  if (node.is_needed) pin(node);
}

void PathLog::list(PathNode& node) {
  if (PathNode* original = original_of(node)) return list(*original);
  look(node);
  const bool is_shared_top = *node.path == tree_.scope().shared;
  if ((node.is_private() && !is_shared_top) || node.is_made() ||
      node.now.kind() != FileKind::folder)
    return;
  const bool is_again = std::exchange(node.is_listed, true);
  if (node.region != Region::plain) return;
  std::map<std::string, FileKind> before;
  for (const PathNode* entry : node.written_entries)
    before.emplace(file_name(*entry->path), entry->first.kind());
  const FileStatus status = status_at(*node.path);
  const FileState listing = before.empty() ? states_.of(Aspect::listing, *node.path, status)
                                           : FileStates::listing_with(*node.path, before);
  if ((is_again && listing != node.listing) || (node.is_copy && status.changed >= started_))
    note_unsteady(node);
  if (is_again) return;
  node.listing = listing;
  if (before.empty()) node.listing_stamp = stamp_for(Aspect::listing, *node.path, status);
}

void PathLog::write(PathNode& node, Write kind, bool by_assay) {
  if (node.is_private() || node.region == Region::kernel || node.parent == &node) return look(node);
  look(*node.parent);
  const bool is_there = node.now.error == 0;
  const bool is_blind = (kind == Write::replace || kind == Write::append) &&
                        (!is_there || node.now.kind() == FileKind::file);
  if (kind == Write::update) {
    read(node);
  } else if (!is_blind) {
    look(node);
  } else if (!node.is_written && !node.is_own && node.region == Region::plain) {
    node.place = states_.of(Aspect::place, *node.path, node.first);
  }
  if (is_there ? kind == Write::make : kind == Write::remove) return;
  // Only an empty folder can go.
  if (kind != Write::update && node.now.kind() == FileKind::folder) list(node);
  if (!has_new_content(node) && (node.is_needed || kind != Write::replace)) pin(node);
  if (!std::exchange(node.is_written, true)) {
    node.by_assay = by_assay;
    node.parent->written_entries.push_back(&node);
  }
  node.is_replaced = node.is_replaced || kind == Write::replace || kind == Write::remove;
}

void PathLog::check_unwritten(PathNode& node) {
  const FileStatus& first = node.first;
  const bool has_content = first.kind() == FileKind::file || first.kind() == FileKind::link;
  // A change to it shows next time. Nobody changes such a file, and changes it back, within one
  // test.
  if (!node.state && !node.is_copy && is_of_system(*node.path) &&
      !is_within(*node.path, states_.root())) {
    node.state = states_.without_reading(*node.path, first, node.link);
    if (node.state) return;
  }
  if (!node.state) node.state = states_.of(Aspect::entry, *node.path, first);
  if (node.region != Region::plain) return;
  node.now = status_at(*node.path);
  bool is_steady = node.now.is_same_as(first);
  if (is_steady && has_content) {
    is_steady = (node.is_linked || node.now.changed == first.changed) &&
                (!node.is_copy || first.changed < started_) &&
                (!first.is_fresh || node.state == states_.of(Aspect::entry, *node.path, node.now));
  }
  if (!is_steady) note_unsteady(node);
}

std::string PathLog::name_of(const PathNode& node) const {
  const TraceScope& scope = tree_.scope();
  const bool is_shared = node.region == Region::shared || *node.path == scope.shared;
  return is_shared ? scope.shared_name + node.path->substr(scope.shared.size()) : *node.path;
}

void PathLog::add_inputs(PathNode& node, Footprint& footprint) {
  const std::string& path = *node.path;
  std::vector<TracedInput>& inputs = footprint.inputs;
  if (node.region == Region::shared || node.is_private()) {
    if (node.is_needed) inputs.push_back({name_of(node), Aspect::made, {node.first.kind()}});
    if (node.is_listed) inputs.push_back({name_of(node) + "/", Aspect::made, {FileKind::folder}});
    return;
  }
  if (node.is_listed && node.region == Region::plain)
    inputs.push_back({path, Aspect::listing, node.listing, node.listing_stamp});
  if (!node.is_needed) {
    if (node.place) inputs.push_back({path, Aspect::place, *node.place});
    return;
  }
  if (!node.is_written) check_unwritten(node);
  if (is_earlier_output(node)) return inputs.push_back(states_.input(Aspect::entry, path));
  const FileStatus& stamped = node.is_written ? node.first : node.now;
  inputs.push_back(
      {path, Aspect::entry, node.state.value_or(FileState{FileKind::other}),
       stamped.is_same_as(node.first) ? stamp_for(Aspect::entry, path, stamped) : Digest{}});
}

void PathLog::add_write(const PathNode& node, Footprint& footprint) const {
  const bool was_there = node.first.error == 0 && !node.is_own;
  const bool is_left = node.now.error == 0;
  const bool may_be_rewritten =
      node.is_replaced && node.first.is_fresh && node.first.kind() == FileKind::file;
  if (was_there && node.now.is_same_as(node.first) && !may_be_rewritten) return;
  if (node.is_own && node.parent->now.error != 0) return;  // that folder stands for it
  if (node.now.kind() == FileKind::other) footprint.served.insert(*node.path);
  footprint.written.push_back(
      {.path = name_of(node),
       .is_folder = (is_left ? node.now : node.first).kind() == FileKind::folder,
       .is_left = is_left,
       .was_there = was_there,
       .is_whole = node.is_own || node.is_replaced || (!was_there && node.is_needed),
       .by_assay = node.by_assay});
  const bool is_mere_output =
      is_left && ((node.is_replaced && !node.is_needed) || is_earlier_output(node));
  if ((was_there || is_left) && !is_mere_output) footprint.is_repeatable = false;
}

void PathLog::sum_up(Footprint& footprint) {
  footprint.is_repeatable = true;
  for (auto& [path, node] : tree_.nodes()) {
    if (node.is_written) node.now = status_at(path);
  }
  for (auto& [path, node] : tree_.nodes()) {
    add_inputs(node, footprint);
    if (node.is_written) add_write(node, footprint);
    if (node.is_linked && node.is_needed && !node.now.is_same_as(node.first))
      footprint.is_repeatable = false;
  }
  std::ranges::sort(footprint.written, {}, &WrittenFile::path);
  if (const std::string& root = states_.root(); tree_.has_reentered())
    footprint.inputs.push_back(
        {fmt::format("{}/../{}", root, file_name(root)), Aspect::made, {FileKind::folder}});
  if (footprint.doubt.empty()) footprint.doubt = tree_.doubt();
  if (footprint.doubt.empty() && !unsteady_.empty())
    footprint.doubt = fmt::format("read {}, which changed while it ran", shown_path(unsteady_));
}

}  // namespace assay
