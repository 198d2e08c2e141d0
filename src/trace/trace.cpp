#include "trace/trace.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "match/word_search.hpp"
#include "model/diagnostic.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "trace/machine_files.hpp"
#include "trace/program_head.hpp"

namespace assay {
namespace {

using Write = PathLog::Write;

// About what it takes to hand a call over and back.
constexpr double hand_over_seconds = 10e-6;
constexpr int most_interpreters = 6;  // the kernel's own limit, and the loader

constexpr const char* any_terminal = "a terminal";

int folder_before(const WatchedCall& call, const Caller& caller, int path) {
  return call.has_folder ? caller.number(path - 1) : AT_FDCWD;
}

std::optional<std::string> path_at(const WatchedCall& call, const Caller& caller, int index) {
  return caller.path(index, folder_before(call, caller, index));
}

std::uint64_t flags_of_open(const WatchedCall& call, const Caller& caller) {
  if (call.kind == CallKind::creat) return O_CREAT | O_WRONLY | O_TRUNC;
  if (call.kind == CallKind::open) return caller.argument(call.extra);
  open_how how{};
  caller.read(caller.argument(call.extra), {reinterpret_cast<char*>(&how), sizeof how});
  if ((how.resolve & RESOLVE_IN_ROOT) != 0) throw Error("opened a file under another root folder");
  return how.flags;
}

}  // namespace

Trace::Trace(TraceScope scope, FileStates& states) : states_(states) {
  log_.emplace(std::move(scope), states);
}

void Trace::doubt(std::string_view deed) {
  if (footprint_.doubt.empty()) footprint_.doubt = deed;
}

void Trace::give_up(std::string_view deed) {
  doubt(deed);
  log_.reset();
}

void Trace::disturb(std::string cause, bool is_lasting) {
  Disturbance& known = footprint_.disturbance;
  if (known.cause.empty() || (is_lasting && !known.is_lasting))
    known = {std::move(cause), is_lasting};
}

void Trace::note_lost_call() {
  const std::scoped_lock lock(mutex_);
  disturb("got a signal while a system call waited for assay", false);
}

Disturbance Trace::disturbance() const {
  const std::scoped_lock lock(mutex_);
  return footprint_.disturbance;
}

void Trace::see(const WatchedCall* call, const Caller& caller, Source source) {
  const std::scoped_lock lock(mutex_);
  if (is_finished_) return;
  const std::int64_t start = file_clock_now();  // coarse, but quick, and right on average
  source_ = source;
  thread_ = caller.thread();
  try {
    if (log_) log_->tree().add_thread(thread_);
    call != nullptr ? take(*call, caller) : disturb("ran a program of another architecture", true);
  } catch (const std::exception& error) {
    give_up(error.what());
  }
  footprint_.delay += (1e-9 * static_cast<double>(file_clock_now() - start)) + hand_over_seconds;
}

void Trace::take(const WatchedCall& call, const Caller& caller) {
  switch (call.kind) {
    case CallKind::unseen: return doubt(call.deed);
    case CallKind::remount: return give_up(call.deed);
    case CallKind::confine: return disturb(std::string(call.deed), true);
    case CallKind::execute: return take_execution(call, caller);
    case CallKind::socket:
    case CallKind::bind:
    case CallKind::listen:
    case CallKind::connect: return take_socket_call(call, caller);
    default: break;
  }
  if (!log_) return;
  const std::optional<std::string> path = call.kind == CallKind::list
                                              ? caller.path_of(caller.number(0))
                                              : path_at(call, caller, call.path);
  if (!path || (source_.is_assay && is_kernel_file(*path))) return;
  take_path_call(call, caller, *path);
}

void Trace::take_path_call(const WatchedCall& call, const Caller& caller, const std::string& path) {
  switch (call.kind) {
    case CallKind::look:
      if (PathNode* node = find(path)) log_->look(*node);
      return;
    case CallKind::list: return list(path);
    case CallKind::make: return write(path, false, Write::make);
    case CallKind::remove: return write(path, false, Write::remove);
    case CallKind::modify: return write(path, call.follows, Write::update);
    case CallKind::link:
      if (PathNode* node = find(path)) log_->link(*node);
      if (const auto to = path_at(call, caller, call.extra)) write(*to, false, Write::make);
      return;
    case CallKind::rename:
      if (const auto to = path_at(call, caller, call.extra))
        move(path, *to, call.name == std::string_view("renameat2") && caller.number(4) != 0);
      return;
    default: return open(path, flags_of_open(call, caller));
  }
}

PathNode* Trace::find(const std::string& path, bool follows) {
  return log_->tree().find(path, follows, thread_);
}

void Trace::open(const std::string& path, std::uint64_t flags) {
  const auto has = [flags](std::uint64_t wanted) { return (flags & wanted) == wanted; };
  const bool is_exclusive = has(O_CREAT | O_EXCL);
  PathNode* node = find(path, !is_exclusive && !has(O_NOFOLLOW));
  if (node == nullptr) return;
  if (is_exclusive) return log_->write(*node, Write::make, source_.is_assay);
  const FileKind kind = node->now.kind();
  if (has(O_PATH) || kind == FileKind::folder || kind == FileKind::link ||
      (kind == FileKind::absent && !has(O_CREAT)))
    return log_->look(*node);
  const bool writes = (flags & O_ACCMODE) != O_RDONLY || has(O_TRUNC);
  if (kind == FileKind::other || node->region == PathNode::Region::kernel)
    return open_special(*node, writes);
  if (!writes && kind == FileKind::file) return log_->read(*node);
  if (!has(O_CREAT)) log_->look(*node);
  const Write keeping = (flags & O_ACCMODE) == O_WRONLY ? Write::append : Write::update;
  log_->write(*node, has(O_TRUNC) ? Write::replace : keeping, source_.is_assay);
}

void Trace::open_special(PathNode& node, bool writes) {
  const FileStatus& status = node.now;
  if (is_pseudo_terminal(status)) {
    footprint_.reached.insert(any_terminal);
    return;
  }
  log_->look(node);
  if (is_terminal_maker(status)) {
    footprint_.served.insert(any_terminal);
  } else if (S_ISCHR(status.mode) || S_ISBLK(status.mode)) {
    doubt(doubt_about_device(*node.path, status));
  } else if (node.region == PathNode::Region::kernel) {
    if (reveals_tracing(*node.path)) note_status_reader();
    doubt(doubt_about_kernel_file(*node.path, writes));
  } else if (!node.is_private() && !node.is_made()) {
    footprint_.reached.insert(*node.path);
  }
}

void Trace::list(const std::string& path) {
  PathNode* node = find(path);
  if (node == nullptr) return;
  if (node->region == PathNode::Region::kernel)
    return doubt(doubt_about_kernel_file(*node->path, false));
  log_->list(*node);
}

void Trace::write(const std::string& path, bool follows, Write kind) {
  PathNode* node = find(path, follows);
  if (node == nullptr || (kind == Write::update && is_pseudo_terminal(node->now))) return;
  if (node->region == PathNode::Region::kernel) doubt(doubt_about_kernel_file(*node->path, true));
  log_->write(*node, kind, source_.is_assay);
}

// With any flag, what is at the target matters too.
void Trace::move(const std::string& from, const std::string& to, bool has_flags) {
  const auto take_along = [this](PathNode* node) {
    if (node == nullptr) return;
    log_->read(*node);
    if (node->now.kind() == FileKind::folder && !node->is_made() &&
        node->region != PathNode::Region::scratch)
      doubt(fmt::format("moved the folder {}, which it had not made", shown_path(*node->path)));
  };
  PathNode* source = find(from, false);
  take_along(source);
  if (source == nullptr || source->now.error != 0) return;
  if (has_flags) take_along(find(to, false));
  write(to, false, Write::replace);
  write(from, false, Write::remove);
}

void Trace::take_execution(const WatchedCall& call, const Caller& caller) {
  std::optional<std::string> path = path_at(call, caller, call.path);
  if (!path && call.has_folder) path = caller.path_of(caller.number(0));
  for (int depth = 0; path && depth < most_interpreters; ++depth) {
    if (source_.loses_rights && gains_rights(*path))
      disturb(fmt::format("ran {}, which is setuid or the like", shown_path(absolute_path(*path))),
              true);
    PathNode* node = log_ ? find(*path) : nullptr;
    if (node == nullptr) return;
    log_->read(*node);
    if (node->now.kind() != FileKind::file || (node->now.mode & (S_IXUSR | S_IXGRP | S_IXOTH)) == 0)
      return;
    const ProgramHead head = states_.head_of(*node->path, node->now);
    if (head.is_foreign)
      doubt(fmt::format("ran {}, whose interpreter is unknown", shown_path(*node->path)));
    if (head.interpreter.empty()) return;
    path = head.interpreter.starts_with('/')
               ? head.interpreter
               : join(caller.path_of(AT_FDCWD).value_or("/"), head.interpreter);
  }
}

// The words may stand in a command that no file holds: its own, or that of a shell above it.
void Trace::note_status_reader() {
  has_read_status_ = true;
  for (pid_t process = thread_;
       process > 1 && process != getpid() && commands_.size() < mebibyte;) {
    commands_ += text_if_readable(fmt::format("/proc/{}/cmdline", process));
    process = id_in_status(process, "PPid");
  }
  check_status_readers();
}

// Much reads a process's status, but only what spells the names of these lines can care about them.
void Trace::check_status_readers() {
  static const WordSearch search({"NoNewPrivs", "Seccomp"});
  bool spells_it = !search.in_text(std::exchange(commands_, {})).empty();
  for (auto& [path, node] : log_->tree().nodes()) {
    if (node.is_needed && node.first.kind() == FileKind::file && is_within(path, states_.root()) &&
        !std::exchange(node.is_searched, true))
      spells_it = spells_it || !search.in_file(path).empty();
  }
  if (spells_it) disturb("read in /proc whether it is under seccomp", true);
}

Footprint Trace::finish() {
  const std::scoped_lock lock(mutex_);
  is_finished_ = true;
  if (log_ && has_read_status_) check_status_readers();
  if (log_) log_->sum_up(footprint_);
  log_.reset();
  std::erase_if(footprint_.reached,
                [&](const std::string& name) { return footprint_.served.contains(name); });
  footprint_.is_repeatable = footprint_.is_repeatable && footprint_.reached.empty();

  return std::move(footprint_);
}

}  // namespace assay
